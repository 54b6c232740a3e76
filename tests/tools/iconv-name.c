/*
 * usage: iconv-name CCSID NAME ...
 *
 * Stands in for another system's iconv, which knows only these names. Prints the one that is chosen
 * for the CCSID, and "near" if that is not taken for IBM's own table.
 */
#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>

#include "mq/codepage.h"

static char **known;

/* NOLINTBEGIN: the parameters are those of the system's header. */
iconv_t iconv_open(const char *to, const char *from)
{
    for (char **name = known; *name; name++) {
        if (strcmp(to, "UTF-8") == 0 && strcmp(from, *name) == 0) {
            printf("%s", from);
            return (iconv_t)name;
        }
    }
    return (iconv_t)-1;
}

size_t iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left)
{
    (void)converter, (void)in, (void)in_left, (void)out, (void)out_left;
    errno = EINVAL;
    return (size_t)-1;
}

int iconv_close(iconv_t converter)
{
    (void)converter;
    return 0;
}
/* NOLINTEND */

int main(int argc, char **argv)
{
    int32_t ccsid;

    if (argc < 2 || !span_to_i32(span_of(argv[1]), &ccsid))
        return 2;
    known = argv + 2;
    puts(ccsid_is_approximate(ccsid) ? " near" : "");
    return 0;
}
