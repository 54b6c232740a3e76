/* One message in hex, as mqlog-records -x takes it, through every stage. */
#include "input/readers.h"
#include "support/stages.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stages_run_reader(raw_read_hex, span_at(data, size));
    return 0;
}
