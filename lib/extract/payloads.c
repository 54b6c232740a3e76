#include "extract/payloads.h"

#include <inttypes.h>

#include "base/hex.h"
#include "base/unicode.h"
#include "extract/summary.h"
#include "mq/codepage.h"
#include "mq/pcf_text.h"

static bool convert(struct payloads *payloads, const struct row *row, struct span *bytes)
{
    const struct chain *chain = &payloads->message.chain;
    struct buf *text = buf_clear(&payloads->text);
    const long ccsid = chain->labels.ccsid;
    enum conversion result;

    if (pcf_is_format(chain->labels.format))
        result = pcf_text_add(text, chain) ? CONVERSION_FLAWED : CONVERSION_DONE;
    else
        result = codepage_convert(text, *bytes, chain->labels.ccsid,
                                  encoding_order(chain->labels.encoding));
    if (result == CONVERSION_UNKNOWN)
        failure(&row->place, "iconv on this system cannot convert CCSID %ld: extract without -t",
                ccsid);
    else if (result == CONVERSION_FLAWED)
        warning(&row->place,
                "some bytes are not text in CCSID %ld, so the UTF-8 is not exact: extract without "
                "-t for the exact bytes",
                ccsid);
    if (result != CONVERSION_NEEDLESS)
        *bytes = buf_span(text);
    return result != CONVERSION_UNKNOWN;
}

/* False if the row has nothing to write. */
static bool prepare(struct payloads *payloads, const struct row *row, struct span *bytes,
                    bool *is_whole)
{
    const struct chain *chain = &payloads->message.chain;

    if (!row_is_message(row) && row->op != OP_PUTPART)
        return false;
    if (row->outcome == OUTCOME_COMPACTION && !payloads->takes_all) {
        payloads->copies++;
        return false;
    }
    const enum unpack_result result = unpack_row(&payloads->message, row);

    if (row_has(row, ATTR_MASKED)) {
        payloads->masked += row_is_message(row);
        return false;
    }
    if (result == UNPACK_NO_DATA) {
        payloads->without_data += row_is_message(row);
        return false;
    }
    *is_whole = result == UNPACK_WHOLE;
    *bytes = buf_span(&payloads->message.body);
    if (!payloads->without_headers && !payloads->as_utf8)
        return true;
    *bytes = chain->payload;
    if (chain->problem && *is_whole)
        warning(&row->place, "the %s header %s, so it is left in", chain->labels.format,
                chain->problem);
    return !payloads->as_utf8 || convert(payloads, row, bytes);
}

static bool is_plain_text(struct span text)
{
    uint32_t code;

    for (size_t len; (len = utf8_read(text, &code)) > 0; text = span_from(text, len))
        if (unicode_is_control(code) && code != '\t' && code != '\n' &&
            !span_starts(text, SPAN("\r\n")))
            return false;
    return text.len == 0;
}

void payloads_write(struct payloads *payloads, const struct row *row, struct sink *out)
{
    struct span bytes;
    bool is_whole;

    if (!prepare(payloads, row, &bytes, &is_whole))
        return;
    if (!is_whole && !payloads->takes_all) {
        payloads->damaged++;
        return;
    }
    if (payloads->is_for_terminal && !is_plain_text(bytes)) {
        failure(&row->place, "the body is not plain text, so it is not sent to the terminal: "
                             "redirect the output, or try -t");
        return;
    }
    sink_write(out, bytes);
    payloads->written++;
}

void payloads_open_folder(struct payloads *payloads)
{
    outfile_make_folder(payloads->folder);
    outfile_begin(&payloads->summary, payloads->folder, SPAN("summary.txt"), payloads->replace);
}

/* The name is made from numbers, so nothing in the input can lead outside the folder. */
static void start_name(struct payloads *payloads, const struct row *row)
{
    struct buf *name = &payloads->name;
    struct number_text txn;

    buf_set(name, txn_format(&txn, row->op == OP_MSG ? row->pos : row_txn(row)));
    buf_add_char(name, '_');
    hex_add(name, span_at(payloads->message.md.msgid, ID_SIZE), HEX_LOWER);
    uint64_t *uses = map_obtain(&payloads->uses, buf_span(name), sizeof *uses);

    if (++*uses > 1)
        buf_printf(name, "_%" PRIu64, *uses);
}

static struct span save(struct payloads *payloads, size_t stem, const char *suffix,
                        struct span bytes)
{
    payloads->name.len = stem;
    buf_add_string(&payloads->name, suffix);
    outfile_begin(&payloads->file, payloads->folder, buf_span(&payloads->name), payloads->replace);
    sink_write(&payloads->file.sink, bytes);
    outfile_commit(&payloads->file);
    return buf_span(&payloads->name);
}

struct span payloads_save(struct payloads *payloads, const struct row *row)
{
    struct span bytes;
    bool is_whole;

    summary_add_line(&payloads->summary.sink.pending, row);
    sink_settle(&payloads->summary.sink);
    if (payloads->only_summary || !prepare(payloads, row, &bytes, &is_whole))
        return NO_SPAN;
    start_name(payloads, row);
    const size_t stem = payloads->name.len;

    if (is_whole && payloads->message.properties.len)
        save(payloads, stem, ".msgprops", buf_span(&payloads->message.properties));
    payloads->written++;
    return save(payloads, stem, is_whole ? ".msgdata" : ".partial", bytes);
}

void payloads_finish(struct payloads *payloads)
{
    if (payloads->folder)
        outfile_commit(&payloads->summary);
    else if (payloads->copies)
        inform(NULL,
               "left out %" PRIu64 " compaction cop%s (MQ's own rewrite of a message within its "
               "queue); -a writes them too",
               payloads->copies, payloads->copies == 1 ? "y" : "ies");
    if (payloads->damaged)
        inform(NULL, "left out %" PRIu64 " damaged message%s; -a writes what there is of them",
               payloads->damaged, plural(payloads->damaged));
    if (payloads->masked)
        inform(NULL,
               "left out %" PRIu64 " masked message%s: mqlog-mask has removed the bodies, so use "
               "the input that was given to it",
               payloads->masked, plural(payloads->masked));
    if (payloads->without_data)
        inform(NULL, "left out %" PRIu64 " put%s without data: dump again without -d",
               payloads->without_data, plural(payloads->without_data));
    unpacked_row_free(&payloads->message);
    buf_free(&payloads->text);
    buf_free(&payloads->name);
    outfile_free(&payloads->file);
    outfile_free(&payloads->summary);
    map_free(&payloads->uses);
}
