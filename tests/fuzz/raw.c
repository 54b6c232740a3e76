/* The bytes of one message, as mqlog-records -r takes them, through every stage. */
#include "input/readers.h"
#include "support/stages.h"
#include "target.h"

static void read_bytes(struct row_maker *maker, struct source *source)
{
    source->is_binary = true;
    raw_read(maker, source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stages_run_reader(read_bytes, span_at(data, size));
    return 0;
}
