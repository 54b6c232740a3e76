#include "cli/stages.h"

#include "cli/cli.h"
#include "cli/dump_worker.h"
#include "cli/last_row.h"
#include "input/layout_file.h"
#include "stream/line.h"

void stages_load_layout(struct stages *stages, const char *path)
{
    if (stages->has_layout && !path)
        return;
    if (!stages->has_layout)
        layout_reset(&stages->layout);
    stages->has_layout = true;
    if (!layout_file_load(&stages->layout, &stages->maker.vocabulary, path))
        cli_give_up();
}

static void send_decoded(void *context, struct row *row)
{
    struct stages *stages = context;

    if (!stages->out.lines)
        line_escape_columns(row, &stages->cells);
    row_emit(&stages->out, row);
}

static void decode(void *context, struct row *row)
{
    struct stages *stages = context;

    if (!stages->is_decoding)
        decoder_open(&stages->decoder, (struct row_consumer){send_decoded, stages, NULL},
                     &stages->layout, stages->order,
                     stages->leaves_out_bodies ? PAYLOAD_DIGEST : PAYLOAD_TEXT_AND_BODY);
    stages->is_decoding = true;
    decoder_add(&stages->decoder, row);
}

struct row_maker *stages_maker(struct stages *stages, struct span qmgr)
{
    stages_load_layout(stages, NULL);
    stages->maker.layout = &stages->layout;
    stages->maker.qmgr = qmgr;
    stages->maker.read_dump = dump_read_beside;
    stages->maker.out = last_row_guard((struct row_consumer){decode, stages, NULL});
    return &stages->maker;
}

void stages_decode(struct stages *stages, struct row *row)
{
    stages_load_layout(stages, NULL);
    last_row_release();
    decode(stages, row);
}

void stages_flush(struct stages *stages)
{
    last_row_release();
    if (stages->is_decoding)
        decoder_finish(&stages->decoder);
    stages->is_decoding = false;
}

void stages_free(struct stages *stages)
{
    row_maker_free(&stages->maker);
    buf_free(&stages->cells);
}
