/*
 * Reads one text both as the input of mqlog-recovery and as its -l, and judges it. The text may be
 * a job log, command output, or an error log as text or JSON.
 */
#include "fuzz/target.h"
#include "recovery/evidence.h"

static void require_consistent(const struct finding *finding, const struct criteria *criteria)
{
    REQUIRE(finding->note.len > 0);
    REQUIRE(finding->age == NO_MOMENT || finding->age >= 0);
    REQUIRE(finding->missing.len == 0 || finding->status >= RECOVERY_MISSING);
    if (finding->status != RECOVERY_OK)
        return;
    REQUIRE(!span_has(buf_span(&finding->note), "error=damaged "));
    REQUIRE(!span_has(buf_span(&finding->note), ": give -"));
    REQUIRE(finding->from.len > 0 || strcmp(finding->kind, "cfstruct") == 0);
    if (strcmp(finding->kind, "cfstruct") == 0)
        REQUIRE(finding->age != NO_MOMENT && finding->age <= criteria->max_age);
}

static void judge(struct span text, const struct criteria *criteria, bool with_inventory)
{
    struct evidence evidence = {0};
    struct source source;

    if (with_inventory) {
        source_open_memory(&source, "inventory", text);
        evidence.inventory.given++;
        inventory_read(&evidence.inventory, &source);
        source_close(&source);
    }
    source_open_memory(&source, "input", text);
    evidence_read(&evidence, &source);
    source_close(&source);
    evidence_judge(&evidence, *criteria);
    for (size_t i = 0; i < evidence.findings.count; i++)
        require_consistent(&evidence.findings.items[i], criteria);
    evidence_free(&evidence);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const moment now = moment_of_date((struct date){2025, 6, 18});

    judge(span_at(data, size), &(struct criteria){.now_source = NOW_END, .max_age = HOUR}, true);
    judge(span_at(data, size),
          &(struct criteria){.now_source = NOW_GIVEN,
                             .now = now,
                             .max_age = HOUR,
                             .has_zone = true,
                             .backups_only = true},
          size % 2 == 0);
    return 0;
}
