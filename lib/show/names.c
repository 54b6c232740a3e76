#include "show/names.h"

#include <inttypes.h>

#include "mq/constants.h"
#include "mq/descriptor.h"

/* Other fields have the name that the descriptor gives to the same key. */
static const struct {
    const char *key, *name;
} header_names[] = {
    {"reason", "Reason"},
    {"destq", "DestQName"},
    {"destqm", "DestQMgrName"},
    {"xqh.destq", "RemoteQName"},
    {"xqh.destqm", "RemoteQMgrName"},
    {"puttime", "PutDate, PutTime"},
    {"rawdate", "PutDate"},
    {"rawtime", "PutTime"},
    {"format", "Format"},
    {"msgid", "MsgId"},
    {"correlid", "CorrelId"},
    {"groupid", "GroupId"},
    {"namevalues", "NameValueString"},
    {"returncode", "ReturnCode"},
    {"compcode", "CompCode"},
    {"function", "Function"},
    {"abendcode", "AbendCode"},
    {"transactionid", "TransactionId"},
    {"lterm", "LTermOverride"},
    {"mfsmap", "MFSMapName"},
    {"traninstanceid", "TranInstanceId"},
    {"commitmode", "CommitMode"},
    {"service", "ServiceName"},
    {"step", "ServiceStep"},
    {"records", "RecsPresent"},
    {"objecttype", "ObjectType"},
    {"instanceid", "ObjectInstanceId"},
    {"datalength", "DataLogicalLength"},
};

static const struct {
    const char *field;
    enum family family;
} families[] = {
    {"MsgType", FAMILY_MSG_TYPE},      {"Feedback", FAMILY_REASON},
    {"Reason", FAMILY_REASON},         {"Persistence", FAMILY_PERSISTENCE},
    {"PutApplType", FAMILY_APPL_TYPE}, {"CompCode", FAMILY_COMP_CODE},
    {"Type", FAMILY_STRUCTURE_TYPE},   {"Command", FAMILY_COMMAND},
};

struct named_number {
    const char *field;
    int32_t value;
    const char *name;
};

static const struct named_number special_values[] = {
    {"Version", 1, "MQMD_VERSION_1"},
    {"Version", 2, "MQMD_VERSION_2"},
    {"Report", 0, "MQRO_NONE"},
    {"Expiry", -1, "MQEI_UNLIMITED"},
    {"Feedback", 0, "MQFB_NONE"},
    {"Feedback", FEEDBACK_APPL_FIRST, "MQFB_APPL_FIRST"},
    {"Reason", FEEDBACK_APPL_FIRST, "MQFB_APPL_FIRST"},
    {"Encoding", 273, "MQENC_NORMAL"},
    {"Encoding", 546, "MQENC_REVERSED"},
    {"Encoding", 785, "MQENC_S390"},
    {"Encoding", 1041, "MQENC_TNS"},
    {"CodedCharSetId", 0, "MQCCSI_Q_MGR"},
    {"CodedCharSetId", -1, "MQCCSI_EMBEDDED"},
    {"CodedCharSetId", -2, "MQCCSI_INHERIT"},
    {"Priority", -1, "MQPRI_PRIORITY_AS_Q_DEF"},
    {"MsgFlags", 0, "MQMF_NONE"},
    {"OriginalLength", -1, "MQOL_UNDEFINED"},
    {"Control", 0, "MQCFC_NOT_LAST"},
    {"Control", 1, "MQCFC_LAST"},
};

/* An option that includes the bits of another comes before it. */
static const struct named_number options[] = {
    {"Report", 0x7000000, "MQRO_EXCEPTION_WITH_FULL_DATA"},
    {"Report", 0x3000000, "MQRO_EXCEPTION_WITH_DATA"},
    {"Report", 0x1000000, "MQRO_EXCEPTION"},
    {"Report", 0xE00000, "MQRO_EXPIRATION_WITH_FULL_DATA"},
    {"Report", 0x600000, "MQRO_EXPIRATION_WITH_DATA"},
    {"Report", 0x200000, "MQRO_EXPIRATION"},
    {"Report", 0x700, "MQRO_COA_WITH_FULL_DATA"},
    {"Report", 0x300, "MQRO_COA_WITH_DATA"},
    {"Report", 0x100, "MQRO_COA"},
    {"Report", 0x3800, "MQRO_COD_WITH_FULL_DATA"},
    {"Report", 0x1800, "MQRO_COD_WITH_DATA"},
    {"Report", 0x800, "MQRO_COD"},
    {"Report", 0x1, "MQRO_PAN"},
    {"Report", 0x2, "MQRO_NAN"},
    {"Report", 0x4, "MQRO_ACTIVITY"},
    {"Report", 0x80, "MQRO_PASS_MSG_ID"},
    {"Report", 0x40, "MQRO_PASS_CORREL_ID"},
    {"Report", 0x8000000, "MQRO_DISCARD_MSG"},
    {"Report", 0x4000, "MQRO_PASS_DISCARD_AND_EXPIRY"},
    {"MsgFlags", 0x1, "MQMF_SEGMENTATION_ALLOWED"},
    {"MsgFlags", 0x2, "MQMF_SEGMENT"},
    {"MsgFlags", 0x4, "MQMF_LAST_SEGMENT"},
    {"MsgFlags", 0x8, "MQMF_MSG_IN_GROUP"},
    {"MsgFlags", 0x10, "MQMF_LAST_MSG_IN_GROUP"},
};

struct span header_field_name(struct span key)
{
    const struct span last = span_from(key, span_index(key, '.') + 1);
    const struct descriptor_field *field = descriptor_field_by_key(last);
    struct span name = field ? span_of(field->name) : last;

    for (size_t i = 0; i < COUNT_OF(header_names); i++) {
        if (span_is(key, header_names[i].key))
            return span_of(header_names[i].name);
        if (span_is(last, header_names[i].key))
            name = span_of(header_names[i].name);
    }
    return name;
}

static const char *name_of(struct span field, int32_t value)
{
    for (size_t i = 0; i < COUNT_OF(special_values); i++)
        if (special_values[i].value == value && span_is(field, special_values[i].field))
            return special_values[i].name;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (span_is(field, families[i].field))
            return constant_name(families[i].family, value);
    return NULL;
}

void field_number_add(struct buf *out, struct span field, int32_t value)
{
    const char *name = name_of(field, value);
    uint32_t left = (uint32_t)value;

    buf_add_i64(out, value);
    if (name) {
        buf_add_char(out, ' ');
        buf_add_string(out, name);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const uint32_t bits = (uint32_t)options[i].value;

        if ((left & bits) == bits && span_is(field, options[i].field)) {
            buf_printf(out, "%s%s", left == (uint32_t)value ? " " : " + ", options[i].name);
            left &= ~bits;
        }
    }
    if (left && left != (uint32_t)value)
        buf_printf(out, " + 0x%" PRIx32, left);
}
