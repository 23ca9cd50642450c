#include <stdio.h>

int main(void) {
    int count, total = 0, dearest = 0;
    puts("Welcome to the shop!");
    puts("Enter the number of items");
    scanf("%d", &count);
    for (int i = 1; i <= count; i++) {
        int price;
        printf("Enter price %d of %d\n", i, count);
        scanf("%d", &price);
        total += price;
        if (price > dearest) dearest = price;
        printf("Total: %d\n", total);
    }
    printf("Dearest: %d\n", dearest);
}
