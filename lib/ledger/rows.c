/* Gives back the rows that were kept, with all that the whole input shows of each. */
#include "ledger/ledger.h"

bool ledger_next_row(struct ledger *ledger, struct ledger_row *found)
{
    if (ledger->next_row == ledger->rows.end)
        return false;
    spool_copy(&ledger->rows, ledger->next_row, found, sizeof *found);
    ledger->next_row += sizeof *found;
    if (ledger->index_of && found->index != NOT_FOUND)
        found->index = ledger->index_of[found->index];
    return true;
}

void ledger_load_row(struct ledger *ledger, const struct ledger_row *found, struct row *row)
{
    enum outcome outcome = found->outcome;
    enum why why = found->why;

    if (found->left_open) {
        make_inflight_row(row, &ledger->texts, found->pos, found->log->qmgr, found->left_open);
        return;
    }
    streams_row(&ledger->streams, found->kept, row);
    if (!row_is_log_record(row))
        return;
    if (found->serial != UINT64_MAX)
        outcome = model_outcome(found->model, found->serial, &why);
    annotate_step(row, &ledger->texts, &found->annotation);
    annotate_time(row, &ledger->texts, &found->timing, found->is_timed_by_clock);
    annotate_outcome(row, outcome, why);
}

void ledger_send_stream(struct ledger *ledger, const struct log *log, struct row_consumer out)
{
    struct ledger_row found, last = {0}; /* the last record, or failing that the last row */
    uint64_t rows = 0, highest_pos = 0;
    struct row row = {0};

    while (ledger_next_row(ledger, &found)) {
        if (log && found.log != log) {
            ledger->next_row -= sizeof found;
            break;
        }
        ledger_load_row(ledger, &found, &row);
        if (highest_pos < row.pos)
            highest_pos = row.pos;
        if (rows++ == 0 || found.log->first_pos)
            last = found;
        row_emit(&out, &row);
    }
    if (rows) {
        model_warn_of_joins(last.model);
        make_total_row(&row, &ledger->texts, highest_pos + 1, last.log->qmgr, rows, last.log->why,
                       last.model);
        row_emit(&out, &row);
    }
    row_free(&row);
}
