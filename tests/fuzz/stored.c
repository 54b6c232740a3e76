/* The Data of a Put record. */
#include "support/stages.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stages_run_record(OP_PUT, SPAN("raw=" RAW_RECORD), NO_SPAN, span_at(data, size));
    return 0;
}
