#include <stdio.h>
#define N 100

int table[N];

void fill(int *v, int n, int a, int b)
{
    int i;
    for (i = 0; i < n; i++)
        v[i] = a * b + i;
}

int main(int argc, char **argv)
{
    fill(table, N, argc, 7);
    printf("last: %d\n", table[N - 1]);
    return 0;
}
