/* Files, memory, time and signals as a C library uses them. It prints only what fails. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

#define CHECK(condition) ((condition) || printf("line %d: %s\n", __LINE__, #condition))

static sigjmp_buf way_back;
static volatile int caught;
static _Thread_local int local = 5;

static void note(int number) { caught = number; }
static void leave(int number) { siglongjmp(way_back, number); }

static void files(void)
{
    char text[16] = "";
    struct stat status;
    FILE *file = fopen("a", "w+");
    CHECK(fputs("one two", file) >= 0 && fseek(file, -3, SEEK_END) == 0 && ftell(file) == 4);
    CHECK(fgets(text, sizeof text, file) && strcmp(text, "two") == 0 && fclose(file) == 0);
    file = fopen("a", "a");
    CHECK(fputc('!', file) == '!' && fclose(file) == 0);
    CHECK(utime("a", &(struct utimbuf){1000, 2000}) == 0 && stat("a", &status) == 0);
    CHECK(S_ISREG(status.st_mode) && status.st_size == 8 && status.st_nlink == 1);
    CHECK(status.st_atime == 1000 && status.st_mtime == 2000);
    int number = open("a", O_RDONLY);
    char *mapped = mmap(NULL, 8, PROT_READ, MAP_PRIVATE, number, 0);
    CHECK(strcmp(mapped, "one two!") == 0 && munmap(mapped, 8) == 0);
    CHECK(write(number, "x", 1) == -1 && errno == EBADF && close(number) == 0);
    CHECK(open("a", O_CREAT | O_EXCL | O_WRONLY, 0600) == -1 && errno == EEXIST);
    CHECK(open("a/b", O_RDONLY) == -1 && errno == ENOTDIR);
    CHECK(mkdir("folder", 0755) == 0 && rename("a", "folder/b") == 0);
    CHECK(rmdir("folder") == -1 && errno == ENOTEMPTY);
    DIR *folder = opendir("folder");
    int letters = 0;
    for (struct dirent *entry; (entry = readdir(folder));)
        letters += strlen(entry->d_name);
    CHECK(letters == 4 && closedir(folder) == 0);
    CHECK(remove("folder/b") == 0 && remove("folder") == 0);
}

static void memory(void)
{
    char *block = NULL;
    for (size_t size = 1; size <= 1 << 22; size *= 2) {
        block = realloc(block, size);
        block[size - 1] = 1;
        CHECK(block[(size - 1) / 2] == 1);
    }
    free(block);
    block = calloc(1 << 22, 1);
    CHECK(block[0] == 0 && block[(1 << 22) - 1] == 0);
}

static void signals(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    signal(SIGUSR1, note);
    CHECK(sigprocmask(SIG_BLOCK, &set, NULL) == 0 && raise(SIGUSR1) == 0 && caught == 0);
    CHECK(sigprocmask(SIG_UNBLOCK, &set, NULL) == 0 && caught == SIGUSR1);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = leave}, NULL);
    for (volatile int round = 0; round < 4; round++) {
        int *volatile nowhere = NULL;
        if (sigsetjmp(way_back, 1) == 0)
            printf("read %d from nowhere\n", *nowhere);
        local++;
    }
    volatile long double third = 1.0L / local * 3;
    CHECK(local == 9 && third > 0.333 && third < 0.334);
}

int main(void)
{
    files();
    memory();
    signals();
    CHECK(time(NULL) > 1600000000 && clock() >= 0);
    CHECK(nanosleep(&(struct timespec){0, 1000}, NULL) == 0);
    puts("done");
}
