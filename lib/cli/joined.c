#include "cli/joined.h"

#include "txn/tracker.h"

static void keep_row(void *streams, struct row *row)
{
    streams_add(streams, row, NO_SPAN, true);
}

void cli_gather_streams(struct row_reader *reader, struct streams *streams)
{
    reader->defers_damage = true;
    cli_read_rows(reader, (struct row_consumer){.take = keep_row, .context = streams});
    streams_finish(streams);
}

/* Rows that a filter has picked are not joined: that would add closing rows to them. */
static bool is_to_be_joined(const struct log *log)
{
    for (size_t i = 0; i < log->streams.count; i++)
        if (!log->streams.items[i]->has_total)
            return false;
    return log->streams.count > 1;
}

void cli_read_joined(struct row_reader *reader, struct row_consumer out)
{
    struct streams streams = {0};
    struct tracker tracker;

    if (cli_file_count() <= 1) {
        cli_read_rows(reader, out);
        return;
    }
    cli_gather_streams(reader, &streams);
    for (size_t i = 0; i < streams.logs.count; i++) {
        const struct log *log = streams.logs.items[i];

        if (is_to_be_joined(log)) {
            tracker_open(&tracker, out);
            tracker_add_log(&tracker, &streams, log);
            tracker_finish(&tracker, true);
            continue;
        }
        for (size_t k = 0; k < log->streams.count; k++)
            stream_pass_rows(&streams, log->streams.items[k], out);
    }
    cli_report_damage(reader, streams.mended);
    streams_free(&streams);
}
