#include "cli/joined.h"

#include "txn/stage.h"

static struct {
    struct row_reader *reader;
    struct txn_stage stage;
    bool needs_outcomes;
} joined;

static void add_row(void *unused, struct row *row)
{
    const bool may_get_outcome = row->op != OP_MSG || joined.stage.job != TXN_JOIN;

    (void)unused;
    if (txn_stage_add(&joined.stage, row,
                      joined.reader->has_decoded_it || (joined.needs_outcomes && may_get_outcome)))
        return;
    txn_stage_finish(&joined.stage, false);
    cli_give_up();
}

static void read_all(struct row_reader *reader, struct row_consumer out, enum txn_job job,
                     bool needs_outcomes)
{
    joined.reader = reader;
    joined.needs_outcomes = needs_outcomes;
    joined.stage = (struct txn_stage){.job = job, .out = out};
    reader->defers_damage = true;
    cli_read_rows(reader, (struct row_consumer){.take = add_row});
    cli_report_damage(reader, txn_stage_finish(&joined.stage, status_now() != STATUS_FAILED));
}

void cli_read_one_log(struct row_reader *reader, struct row_consumer out)
{
    read_all(reader, out, cli_file_count() > 1 ? TXN_ONE_LOG : TXN_AS_THEY_COME, true);
}

void cli_read_joined(struct row_reader *reader, struct row_consumer out, bool needs_outcomes)
{
    read_all(reader, out, TXN_JOIN, needs_outcomes);
}
