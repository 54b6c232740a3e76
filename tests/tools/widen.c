/* usage: widen utf16le|utf16be. Copies Latin-1 to UTF-16 with a mark, as PowerShell's > does. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    const bool big = argc > 1 && strcmp(argv[1], "utf16be") == 0;

    for (int code = 0xFEFF; code != EOF; code = getchar()) {
        putchar(big ? code >> 8 : code & 0xFF);
        putchar(big ? code & 0xFF : code >> 8);
    }
    return fflush(stdout) != 0;
}
