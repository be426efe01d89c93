/* POSIX's getopt. It stops at the first word that is no option. */
#include "../internal.h"
#include <string.h>

char *optarg;
int optind = 1, opterr = 1, optopt;

static int refuse(const char *program, const char *options, const char *cause)
{
    if (opterr && *options != ':')
        __complain(program, cause, (char[]){optopt, 0}, "'\n", NULL);
    return '?';
}

int getopt(int count, char *const words[], const char *options)
{
    static int place;
    if (!optind) {
        optind = 1;
        place = 0;
    }
    options += *options == '+';
    optarg = NULL;
    char *word = optind < count ? words[optind] : NULL;
    if (!word || word[0] != '-' || !word[1])
        return -1;
    if (!strcmp(word, "--")) {
        optind++;
        return -1;
    }
    optopt = (unsigned char)word[++place];
    const char *known = optopt == ':' ? NULL : strchr(options, optopt);
    char *rest = word + place + 1;
    if (!*rest || (known && known[1] == ':')) {
        optind++;
        place = 0;
    }
    if (!known)
        return refuse(words[0], options, ": invalid option -- '");
    if (known[1] != ':' || (known[2] == ':' && !*rest))
        return optopt;
    if (!*rest && optind >= count) {
        refuse(words[0], options, ": option requires an argument -- '");
        return *options == ':' ? ':' : '?';
    }
    optarg = *rest ? rest : words[optind++];
    return optopt;
}
