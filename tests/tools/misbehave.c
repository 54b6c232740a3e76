/*
 * usage: misbehave leak|overrun|overflow
 *
 * Makes a mistake that only a sanitizer notices, for the test that its report fails a suite.
 */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static char *volatile block;
static volatile int number = INT_MAX;

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    /* Several blocks, since a stale copy of the last address may hide that one. */
    for (int i = 0; i < (strcmp(argv[1], "leak") == 0 ? 10 : 1); i++)
        block = calloc(1, 1);
    if (block && strcmp(argv[1], "overrun") == 0)
        number = (unsigned char)block[1];
    if (strcmp(argv[1], "overflow") == 0)
        number = number + 1;
    free(block);
    return 0;
}
