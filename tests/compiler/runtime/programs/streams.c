/* Streams against files: seeded mixtures of reading, writing and seeking. */
#include "seeded.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define SHOW(value) (errno = 0, result = (value), printf("%s: %lld %d\n", #value, result, result < 0 ? errno : 0))
static long long result;
static char block[12000];

static void mix(FILE *file, int rounds)
{
    while (rounds--) {
        unsigned size = below(below(4) ? 40 : sizeof block), sum = 0, step = below(7);
        if (step == 0) {
            for (unsigned i = 0; i < size; i++)
                block[i] = i % 37 ? 'a' + (i + size) % 26 : '\n';
            fseek(file, 0, SEEK_CUR);
            sum = fwrite(block, 1, size, file) + fputc('!', file) + fprintf(file, "%u ", size);
            fflush(file);
        } else if (step == 1) {
            for (size_t got = fread(block, 1, size, file); got;)
                sum = sum * 31 + block[--got];
        } else if (step == 2) {
            sum = fgets(block, size + 2, file) ? strlen(block) : -1;
        } else if (step == 3) {
            sum = ungetc(getc(file), file);
        } else if (step == 4) {
            sum = fseek(file, size, SEEK_SET);
        } else if (step == 5) {
            sum = fseek(file, -(long)size, SEEK_END);
        } else {
            fscanf(file, "%*[a-z]%n", &sum);
        }
        printf("%u %x %ld %d\n", step, sum, ftell(file), feof(file));
    }
}

int main(int argc, char **argv)
{
    struct stat status;
    char *line = NULL;
    size_t room = 0;
    SHOW(mkdir("folder", 0777));
    FILE *file = fopen("folder/data", "w+");
    mix(file, ROUNDS(600));
    SHOW(fclose(file));
    mix(file = fopen("folder/data", "a+"), 100);
    file = freopen("folder/lines", "w", file);
    SHOW(fgetc(file));
    SHOW(ferror(file));
    fprintf(file, "one\n%9000s\nlast", "");
    SHOW(ftell(file));
    fclose(file);
    SHOW(stat("folder/lines", &status) ? -1 : status.st_size * S_ISREG(status.st_mode));
    file = fdopen(open("folder/lines", O_RDONLY), "r");
    for (int i = 0; i < 4; i++)
        SHOW(getline(&line, &room, file));
    rewind(file);
    SHOW(ungetc('x', file) + getc(file) + getc(file));
    SHOW(fflush(file) + lseek(fileno(file), 0, SEEK_CUR));
    SHOW(fseeko(file, 5000000000, SEEK_SET) ? -1 : ftello(file));
    SHOW(fputc('x', file));
    SHOW(fopen("folder/none", "r") ? 0 : -1);
    SHOW(fopen("folder/lines", "wx") ? 0 : -1);
    SHOW(fopen("folder/lines", "?") ? 0 : -1);
    SHOW(rename("folder/lines", "folder/renamed"));
    DIR *folder = opendir("folder");
    int letters = 0;
    for (struct dirent *entry; (entry = readdir(folder));)
        letters += strlen(entry->d_name);
    SHOW(letters + closedir(folder));
    SHOW(remove("folder"));
    SHOW(unlink("folder/data") + remove("folder/renamed") + remove("folder"));
    SHOW(access("folder", F_OK));
    SHOW(isatty(1));
    SHOW(getchar());
}
