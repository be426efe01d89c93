/* The parts of a path. */
#include <libgen.h>
#include <string.h>

static size_t without_slashes(const char *path, size_t length)
{
    while (length > 1 && path[length - 1] == '/')
        length--;
    return length;
}

static size_t without_name(const char *path, size_t length)
{
    while (length && path[length - 1] != '/')
        length--;
    return length;
}

char *basename(char *path)
{
    if (!path || !*path)
        return ".";
    size_t end = without_slashes(path, strlen(path));
    if (path[end])
        path[end] = 0;
    return end == 1 ? path : path + without_name(path, end);
}

char *dirname(char *path)
{
    size_t end = path ? without_name(path, without_slashes(path, strlen(path))) : 0;
    if (!end)
        return ".";
    end = without_slashes(path, end);
    if (path[end])
        path[end] = 0;
    return path;
}
