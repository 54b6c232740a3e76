/* Rows of any stage. One with a `file` key goes straight to the reports, unchecked by mqlog-txn. */
#include "support/stages.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stages_run_stream(span_at(data, size));
    return 0;
}
