/* GNU's long options. Options may follow other words, and are moved in front of them. */
#include "../internal.h"
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

struct request {
    int count;
    char **words;
    const char *letters;
    const struct option *options;
    int *index;
    int needs_one_dash;
};

static int is_option(const char *word) { return word[0] == '-' && word[1]; }

static int refuse(const struct request *request, const char *cause, int value)
{
    if (opterr && *request->letters != ':')
        __complain(request->words[0], ": option '", request->words[optind - 1], cause, NULL);
    optopt = value;
    return '?';
}

static int differ(const struct option *a, const struct option *b)
{
    return a->has_arg != b->has_arg || a->flag != b->flag || a->val != b->val;
}

/* The option of that name, or else the first that starts so. */
static const struct option *find(const struct request *request, const char *name, int *is_ambiguous)
{
    const struct option *each = request->options, *found = NULL;
    size_t length = strcspn(name, "=");
    for (*is_ambiguous = 0; each && each->name; each++) {
        if (strncmp(each->name, name, length))
            continue;
        if (!each->name[length]) {
            *is_ambiguous = 0;
            return each;
        }
        if (found)
            *is_ambiguous |= request->needs_one_dash || differ(found, each);
        else
            found = each;
    }
    return found;
}

static int take_long(const struct request *request, const struct option *option, char *equals)
{
    if (equals && option->has_arg == no_argument)
        return refuse(request, "' doesn't allow an argument\n", option->val);
    if (equals) {
        optarg = equals + 1;
    } else if (option->has_arg == required_argument) {
        if (optind >= request->count) {
            refuse(request, "' requires an argument\n", option->val);
            return *request->letters == ':' ? ':' : '?';
        }
        optarg = request->words[optind++];
    }
    if (request->index)
        *request->index = option - request->options;
    if (!option->flag)
        return option->val;
    *option->flag = option->val;
    return 0;
}

/* The word at `optind` is an option. */
static int take(const struct request *request)
{
    char *word = request->words[optind];
    int has_two = word[1] == '-', is_letter = !has_two && strchr(request->letters, word[1]);
    int may_be_long = has_two ? word[2] : request->needs_one_dash && (word[2] || !is_letter);
    int is_ambiguous = 0;
    const struct option *option = NULL;
    if (may_be_long)
        option = find(request, word + 1 + has_two, &is_ambiguous);
    if (!may_be_long || (!option && is_letter))
        return getopt(request->count, request->words, request->letters);
    optind++;
    if (!option || is_ambiguous)
        return refuse(request, option ? "' is ambiguous\n" : "' is not recognized\n", 0);
    return take_long(request, option, strchr(word, '='));
}

static int next(struct request request)
{
    char order = *request.letters, **words = request.words;
    request.letters += order == '+' || order == '-';
    if (!optind)
        getopt(0, words, ""); /* This starts afresh. */
    optarg = NULL;
    int first = optind, at = optind;
    if (order == '-' && at < request.count && !is_option(words[at])) {
        optarg = words[optind++];
        return 1;
    }
    if (order != '+' && !getenv("POSIXLY_CORRECT"))
        while (at < request.count && !is_option(words[at]))
            at++;
    if (at >= request.count || !is_option(words[at]))
        return -1;
    optind = at;
    int result = take(&request);
    for (; at < optind; at++, first++) {
        char *taken = words[at];
        memmove(words + first + 1, words + first, (at - first) * sizeof *words);
        words[first] = taken;
    }
    optind = first;
    return result;
}

int getopt_long(int count, char *const words[], const char *letters, const struct option *options,
                int *index)
{
    return next((struct request){count, (char **)words, letters, options, index, 0});
}

int getopt_long_only(int count, char *const words[], const char *letters,
                     const struct option *options, int *index)
{
    return next((struct request){count, (char **)words, letters, options, index, 1});
}
