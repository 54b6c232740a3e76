#include "ledger/stay_table.h"

void stay_note_sender(struct buf *note, const struct row *row)
{
    attrs_add_escaped(note, ATTR_APPL, row_attr(row, ATTR_APPL));
    attrs_add_escaped(note, ATTR_USER, row_attr(row, ATTR_USER));
}

void stay_note_key(struct buf *note, struct span key_set)
{
    attrs_add_escaped(note, ATTR_KEY, key_set);
}

static const struct stay_event *get_of(const struct ledger_entry *stay)
{
    static const struct stay_event none = {.time = {NO_MOMENT, NO_MOMENT}};

    return entry_has_get(stay) ? &stay->get : &none;
}

void stay_cells(struct table *table, const struct ledger_entry *stay, struct span via)
{
    const struct stay_event *get = get_of(stay);
    const bool is_exact = window_is_exact(stay->put.time) && window_is_exact(get->time);
    char msgid[2 * ID_SIZE];

    table_cell_escaped(table, id_format(msgid, stay->ids.msgid));
    table_cell_escaped(table, stay->qmgr);
    table_cell_escaped(table, queue_label(stay->queue));
    table_cell_escaped(table, span_of(fate_names[stay->fate]));
    table_cell_lsn(table, stay->put.pos);
    table_cell_time(table, stay->put.time.from);
    table_cell_lsn(table, get->pos);
    table_cell_time(table, get->time.from);
    buf_add_u64(table_cell(table), stay->backouts);
    table_cell_seconds(table, stay->put.time.from, is_exact ? get->time.from : NO_MOMENT, 3);
    table_cell_escaped(table, via);
}

/* A space is escaped in a note, but not in a cell. */
static void noted_cell(struct table *table, const struct ledger_entry *stay, enum attr attr)
{
    struct buf *cell = table_cell(table);
    struct span value = stay_noted(stay, attr);

    for (size_t at; (at = span_find(value, SPAN("%20"))) != NOT_FOUND;
         value = span_from(value, at + 3)) {
        buf_add(cell, span_first(value, at));
        buf_add_char(cell, ' ');
    }
    buf_add(cell, value);
}

void stay_detail_cells(struct table *table, const struct ledger_entry *stay)
{
    char correlid[2 * ID_SIZE];

    table_cell_escaped(table, id_format(correlid, stay->ids.correlid));
    noted_cell(table, stay, ATTR_APPL);
    noted_cell(table, stay, ATTR_USER);
    struct buf *length = table_cell(table);

    if (stay->length != NO_BODY_LENGTH)
        buf_add_u64(length, stay->length);
}

void stay_key_cell(struct table *table, const struct ledger_entry *stay)
{
    noted_cell(table, stay, ATTR_KEY);
}

static bool is_estimate(const struct stay_event *event)
{
    return event->time.from != NO_MOMENT && event->time.from != event->time.until;
}

bool stay_has_estimate(const struct ledger_entry *stay)
{
    return is_estimate(&stay->put) || is_estimate(get_of(stay));
}
