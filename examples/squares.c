#include <stdio.h>

#define COUNT 10

int sum_of_squares(int n)
{
    int sum = 0;
    for (int i = 1; i <= n; i++)
        sum += i * i;
    return sum;
}

int main(void)
{
    printf("%d\n", sum_of_squares(COUNT));
}
