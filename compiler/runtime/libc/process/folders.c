/* Reading folders, and the name of the current one. */
#include "../internal.h"
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

struct __folder {
    char records[PAGE];
    long at, end;
    int file;
};

DIR *opendir(const char *path)
{
    DIR *folder = calloc(1, sizeof *folder);
    if (folder && (folder->file = __open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0)) >= 0)
        return folder;
    free(folder);
    return NULL;
}

struct dirent *readdir(DIR *folder)
{
    if (folder->at >= folder->end) {
        folder->at = 0;
        folder->end = CALL(getdents64, folder->file, folder->records, sizeof folder->records);
        if (folder->end <= 0)
            return NULL;
    }
    struct dirent *entry = (struct dirent *)(folder->records + folder->at);
    folder->at += entry->d_reclen;
    return entry;
}

int closedir(DIR *folder)
{
    int file = folder->file;
    free(folder);
    return CALL(close, file);
}

char *getcwd(char *buffer, size_t size)
{
    if (buffer)
        return CALL(getcwd, buffer, size) < 0 ? NULL : buffer;
    char path[PAGE];
    long length = CALL(getcwd, path, size && size < PAGE ? size : PAGE);
    if (length < 0 || !(buffer = malloc(size ? size : length)))
        return NULL;
    return strcpy(buffer, path);
}
