/* Sorting and searching. qsort merges, which keeps equal items in order as programs that grew up
   with glibc expect. Without the memory for that it uses a heap. */
#include "../internal.h"
#include <stdlib.h>
#include <string.h>

typedef int Compare(const void *, const void *);
typedef struct { size_t size; Compare *compare; char *spare; } Sort;

static void merge_sort(const Sort *sort, char *items, size_t count)
{
    if (count < 2)
        return;
    size_t size = sort->size;
    char *left = items, *middle = items + count / 2 * size, *end = items + count * size;
    char *right = middle, *to = sort->spare;
    merge_sort(sort, left, count / 2);
    merge_sort(sort, right, count - count / 2);
    for (; left < middle; to += size) {
        char **from = right < end && sort->compare(left, right) > 0 ? &right : &left;
        memcpy(to, *from, size);
        *from += size;
    }
    memcpy(items, sort->spare, to - sort->spare);
}

static void swap(char *a, char *b, size_t size)
{
    while (size--) {
        char kept = a[size];
        a[size] = b[size];
        b[size] = kept;
    }
}

static void sink(const Sort *sort, char *items, size_t at, size_t count)
{
    size_t size = sort->size;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        char *first = items + child * size;
        child += child + 1 < count && sort->compare(first, first + size) < 0;
        if (sort->compare(items + at * size, items + child * size) >= 0)
            return;
        swap(items + at * size, items + child * size, size);
    }
}

void qsort(void *items, size_t count, size_t size, Compare *compare)
{
    char small[512];
    Sort sort = {size, compare, count * size <= sizeof small ? small : malloc(count * size)};
    if (sort.spare) {
        merge_sort(&sort, items, count);
        if (sort.spare != small)
            free(sort.spare);
        return;
    }
    for (size_t at = count / 2; at--;)
        sink(&sort, items, at, count);
    while (--count) {
        swap(items, (char *)items + count * size, size);
        sink(&sort, items, 0, count);
    }
}

void *bsearch(const void *key, const void *items, size_t count, size_t size, Compare *compare)
{
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        char *item = (char *)items + middle * size;
        int order = compare(key, item);
        if (!order)
            return item;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}
