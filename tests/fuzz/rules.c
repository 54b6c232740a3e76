/* A runmqdlq rules table, which is then reviewed and tried on a message. */
#include "dlq/dryrun.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct facts facts = {.number[KEY_REASON] = 2053};
    struct rules rules = {0};
    struct source source;

    memset(facts.text, ' ', sizeof facts.text);
    memset(facts.text[KEY_DESTQ], 'A', 30);
    source_open_memory(&source, "rules", span_at(data, size));
    if (rules_read(&rules, &source)) {
        rules_review(&rules);
        for (const struct rule *rule = rules.list.items; (rule = rules_match(&rules, rule, &facts));
             rule++)
            REQUIRE(rule_target(rule, &facts).len <= 2 * (size_t)NAME_SIZE &&
                    rule_target_qmgr(rule, &facts).len <= NAME_SIZE);
    }
    source_close(&source);
    rules_free(&rules);
    return 0;
}
