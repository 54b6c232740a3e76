#include "cli/last_row.h"

#include "cli/cli.h"
#include "stream/backlog.h"

static struct row_consumer output;
static struct backlog held = {.spool.memory_limit = 4 * MIB};

void last_row_release(void)
{
    if (backlog_is_empty(&held))
        return;
    struct row row = {0};

    backlog_pop(&held, &row);
    if (status_now() == STATUS_FAILED)
        row_drop(&row, ATTR_LAST);
    row_emit(&output, &row);
    row_free(&row);
}

static void take_row(void *unused, struct row *row)
{
    (void)unused;
    last_row_release();
    if (row_has(row, ATTR_LAST))
        backlog_push(&held, row, NULL);
    else
        row_emit(&output, row);
}

struct row_consumer last_row_guard(struct row_consumer out)
{
    output = out;
    cli_on_pause(last_row_release);
    return (struct row_consumer){.take = take_row};
}
