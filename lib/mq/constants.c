#include "mq/constants.h"

struct constant {
    int32_t value;
    const char *name;
};

/* The values are those of MQ 9.4.5. Each table is in rising order. */
#include "mq/constants_commands.inc"
#include "mq/constants_parameters.inc"
#include "mq/constants_reasons.inc"

#define TABLE(constants)                                                                           \
    {                                                                                              \
        constants, COUNT_OF(constants)                                                             \
    }

static const struct {
    const struct constant *constants;
    size_t count;
} families[] = {
    [FAMILY_REASON] = TABLE(reasons),
    [FAMILY_APPL_TYPE] = TABLE(appl_types),
    [FAMILY_MSG_TYPE] = TABLE(msg_types),
    [FAMILY_PERSISTENCE] = TABLE(persistences),
    [FAMILY_COMP_CODE] = TABLE(comp_codes),
    [FAMILY_COMMAND] = TABLE(commands),
    [FAMILY_STRUCTURE_TYPE] = TABLE(structure_types),
    [FAMILY_OPERATOR] = TABLE(operators),
    [FAMILY_CHANNEL_TYPE] = TABLE(channel_types),
    [FAMILY_OPERATION] = TABLE(operations),
    [FAMILY_CALL] = TABLE(calls),
    [FAMILY_PARAMETER] = TABLE(parameters),
};

const char *constant_name(enum family family, int32_t value)
{
    const struct constant *constants = families[family].constants;
    size_t low = 0, high = families[family].count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;

        if (constants[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low < families[family].count && constants[low].value == value ? constants[low].name
                                                                         : NULL;
}

void constant_add(struct buf *out, enum family family, int32_t value)
{
    const char *name = constant_name(family, value);

    if (name)
        buf_add_string(out, name);
    else
        buf_add_i64(out, value);
}

bool constant_value(enum family family, struct span name, int32_t *value)
{
    if (family == FAMILY_REASON && span_is_nocase(name, "MQFB_APPL_FIRST")) {
        *value = FEEDBACK_APPL_FIRST;
        return true;
    }
    for (size_t i = 0; i < families[family].count; i++) {
        if (span_is_nocase(name, families[family].constants[i].name)) {
            *value = families[family].constants[i].value;
            return true;
        }
    }
    return false;
}
