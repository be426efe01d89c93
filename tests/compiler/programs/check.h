/* Each program prints the checks that fail, and its exit status says whether any did. */

int printf(const char *, ...);
int memcmp(const void *, const void *, __SIZE_TYPE__);
void *memset(void *, int, __SIZE_TYPE__);
int strcmp(const char *, const char *);

static int failures;

static void check(int holds, const char *file, int line)
{
    if (!holds) {
        printf("%s:%d: failed\n", file, line);
        failures = 1;
    }
}

#define CHECK(...) check(!!(__VA_ARGS__), __FILE__, __LINE__)
#define HAS_TYPE(value, type) CHECK(_Generic((value), type: 1, default: 0))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
/* The same value, which the compiler cannot fold. */
#define HIDE(value) (*(volatile __typeof__(value) *)&(__typeof__(value)){value})
/* An expression must give the result both when it is folded and when it is computed. */
#define BOTH(left, op, right, result) \
    CHECK(((left) op (right)) == (result) && (HIDE(left) op HIDE(right)) == (result) \
          && (HIDE(left) op (right)) == (result) && ((left) op HIDE(right)) == (result))
#define CONVERTS(value, type, result) CHECK((type)(value) == (result) && (type)HIDE(value) == (result))
