/* Long options, the parts of paths, wide classes, locks and the floating-point environment. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <fenv.h>
#include <getopt.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>
#include <wctype.h>

static void parse(const char *line, const char *letters, int needs_one_dash)
{
    static int flag;
    static const struct option options[] = {
        {"all", no_argument, 0, 'a'},       {"allow", required_argument, 0, 'w'},
        {"colour", optional_argument, 0, 1000}, {"quiet", no_argument, &flag, 7},
        {"color", optional_argument, 0, 1000},  {0},
    };
    char text[100], *words[20] = {"p"};
    int count = 1, index = -1, found;
    for (char *word = strtok(strcpy(text, line), " "); word; word = strtok(0, " "))
        words[count++] = word;
    optind = opterr = flag = 0;
    while ((found = (needs_one_dash ? getopt_long_only : getopt_long)(count, words, letters,
                                                                      options, &index)) != -1)
        printf("%d %s %d %d; ", found, optarg ? optarg : "-", index, flag);
    for (int i = 1; i < count; i++)
        printf("%s%s ", i == optind ? "|" : "", words[i]);
    puts("");
}

static void round_each_way(void)
{
#ifdef FE_UPWARD
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
    volatile float one = 1, three = 3, zero = 0, results[2];
    fenv_t saved;
    for (int i = 0; i < 4; i++) {
        fesetround(modes[i]);
        results[0] = one / three, results[1] = -one / three;
        int is_kept = fegetround() == modes[i];
        fesetenv(FE_DFL_ENV);
        printf("%d %a %a\n", is_kept, results[0], results[1]);
    }
    feclearexcept(FE_ALL_EXCEPT);
    results[0] = one / zero;
    feholdexcept(&saved);
    int held = fetestexcept(FE_ALL_EXCEPT);
    results[0] = zero / zero;
    feupdateenv(&saved);
    printf("%d %d\n", held, fetestexcept(FE_ALL_EXCEPT) == (FE_DIVBYZERO | FE_INVALID));
#endif
}

static void use_a_file(void)
{
    char name[] = "/tmp/lockXXXXXX";
    int file = mkstemp(name), waiting = 0;
    struct flock lock = {.l_type = F_WRLCK, .l_start = 1LL << 33, .l_len = 1};
    struct stat status;
    printf("%d", fcntl(file, F_SETLK, &lock));
    printf(" %d", fcntl(file, F_GETLK, &lock) || lock.l_type != F_UNLCK);
    write(file, "abc", 3), lseek(file, 1, SEEK_SET), ioctl(file, FIONREAD, &waiting);
    utimes(name, (struct timeval[]){{5, 0}, {77, 1}}), stat(name, &status), unlink(name);
    char *room = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *room = 9;
    room = mremap(room, 4096, 1 << 20, MREMAP_MAYMOVE);
    printf(" %d %d %d\n", waiting, (int)status.st_mtime, room[0] + room[99999]);
}

int main(void)
{
    static const char *lines[] = {
        "x -ab 3 y --allow 4 z -b5", "--all --al --allo=1 --col --colour=red x --q", "x -- -a y",
        "x -a - --all=3 --none -z --allow", "-all -allow 2 -a -ab1 -quiet x", "x y -b",
    };
    for (int i = 0; i < 6; i++)
        for (int way = 0; way < 5; way++)
            parse(lines[i], (const char *[]){"ab:", "+ab:", "-ab:", ":ab:", "ab:"}[way], way == 4);
    static const char *paths[] = {"", "/", "a", "/a", "a/", "/usr/lib//", "a//b", "///", ".."};
    for (int i = 0; i < 9; i++) {
        char one[20], other[20];
        printf("%s %s\n", dirname(strcpy(one, paths[i])), basename(strcpy(other, paths[i])));
    }
    for (wint_t c = 0; c < 400; c += 7)
        printf("%d%d%d%d %u %u\n", !iswalpha(c), !iswspace(c), !iswctype(c, wctype("punct")),
               !iswctype(c, wctype("none")), towupper(c), towctrans(c, wctrans("tolower")));
    use_a_file();
    round_each_way();
}
