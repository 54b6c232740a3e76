#include "cli/usage.h"

#include <stdio.h>

static const struct {
    enum takes taken_with;
    char letter;
    const char *value, *help;
} shared[] = {
    {TAKES_QUEUE, 'q', "QUEUE", "only this queue, such as PAY.IN or 'PAY.*'"},
    {TAKES_WINDOW, 'W', "FROM,TO", "only this window of time, such as 09:00,09:40"},
    {TAKES_ZONE, 'z', "ZONE",
     "the zone of all times, such as Europe/Berlin or +02:00 (default UTC)"},
    {TAKES_TABLE, 'H', "", "print the column names first"},
    {TAKES_TABLE, 'f', "A,B,C", "print only these columns"},
    {TAKES_TABLE, 'j', "", "print each row as a line of JSON"},
};

void usage_letters(char *letters, size_t size, const struct program *program)
{
    size_t len = (size_t)snprintf(letters, size, ":%shV", program->options);

    for (size_t i = 0; i < COUNT_OF(shared) && len < size; i++)
        if (program->takes & shared[i].taken_with)
            len += (size_t)snprintf(letters + len, size - len, "%c%s", shared[i].letter,
                                    *shared[i].value ? ":" : "");
}

void usage_add(struct buf *out, const struct program *program)
{
    const struct span usage = span_of(program->usage);
    const struct span own = span_first(usage, span_find(usage, SPAN("\nexample:")));

    buf_printf(out, "usage: %.*s", SPAN_ARG(own));
    for (size_t i = 0; i < COUNT_OF(shared); i++) {
        const char start[] = {'\n', ' ', ' ', '-', shared[i].letter, ' ', '\0'};

        if ((program->takes & shared[i].taken_with) && !span_has(own, start))
            buf_printf(out, "%s%-8s %s", start, shared[i].value, shared[i].help);
    }
    if (program->takes & TAKES_MESSAGES)
        buf_add_string(out, "\nA file may be gzipped, and QMGR=FILE names its queue manager.");
    buf_printf(out, "%s\nSee %s(1), and mqlog(7) for a short guide.\n", program->usage + own.len,
               program->name);
}
