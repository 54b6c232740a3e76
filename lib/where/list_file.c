#include "where/list_file.h"

#include <inttypes.h>
#include <unistd.h>

#include "mq/business_key.h"

#define SEPARATORS "\t;,|"

/* As a separator: any of those that spreadsheets write. */
enum { ANY_SEPARATOR = '\0' };

/* A name can hold colons too, so the file is the longest start of the argument that exists. */
bool list_open(struct list_file *list, const char *argument)
{
    const struct span whole = span_of(argument);

    *list = (struct list_file){0};
    for (size_t len = whole.len; len > 0; len--) {
        if (len < whole.len && argument[len] != ':')
            continue;
        list->column = key_trim(span_from(whole, len + 1));
        buf_set(&list->path, span_first(whole, len));
        if (access(buf_string(&list->path), F_OK) == 0)
            break;
    }
    list->has_failed = !source_open(&list->source, buf_string(&list->path));
    return !list->has_failed;
}

static bool refuse(struct list_file *list, const char *problem)
{
    failure(&list->source.place, "%s", problem);
    list->has_failed = true;
    return false;
}

static bool separates(char c, char separator)
{
    return separator == ANY_SEPARATOR ? c == '\t' || c == ';' || c == ',' : c == separator;
}

/* Takes a quoted cell from after its first quote. With `reads_on` it may span lines. */
static bool take_quoted(struct list_file *list, struct span *line, bool reads_on)
{
    for (;;) {
        const bool has_quote = span_index(*line, '"') != NOT_FOUND;

        buf_add(&list->cell, span_take_until(line, '"'));
        if (has_quote && !span_take(line, SPAN("\"")))
            return true;
        if (!has_quote && !(reads_on && source_line(&list->source, line)))
            return false;
        buf_add_char(&list->cell, has_quote ? '"' : '\n');
    }
}

enum cell_end { CELL_BEFORE_MORE, CELL_LAST, CELL_MISQUOTED };

/* The cell is good until the next is taken. Spreadsheets write ="007" to keep a number as text. */
static enum cell_end take_cell(struct list_file *list, struct span *line, char separator,
                               bool reads_on, struct span *cell)
{
    size_t len = 0;

    while (line->len && is_blank(line->ptr[0]) && !separates(line->ptr[0], separator))
        *line = span_from(*line, 1);
    const bool is_quoted = span_take(line, SPAN("\"")) || span_take(line, SPAN("=\""));

    buf_clear(&list->cell);
    if (is_quoted && !take_quoted(list, line, reads_on))
        return CELL_MISQUOTED;
    while (len < line->len && !separates(line->ptr[len], separator))
        len++;
    *cell = key_trim(span_first(*line, len));
    if (is_quoted && cell->len)
        return CELL_MISQUOTED;
    if (is_quoted)
        *cell = key_trim(buf_span(&list->cell));
    if (cell->len > 2 && span_ends(*cell, SPAN("\"")) && span_take(cell, SPAN("=\"")))
        cell->len--;
    const bool is_last = len == line->len;

    *line = span_from(*line, len + 1);
    return is_last ? CELL_LAST : CELL_BEFORE_MORE;
}

/* Blanks, line breaks and underscores do not count, and nor does the case of ASCII letters. */
static bool is_column_name(const struct list_file *list, struct span cell)
{
    for (struct span name = list->column;; name = span_from(name, 1), cell = span_from(cell, 1)) {
        while (name.len && is_one_of(name.ptr[0], " _\r\n"))
            name = span_from(name, 1);
        while (cell.len && is_one_of(cell.ptr[0], " _\r\n"))
            cell = span_from(cell, 1);
        if (name.len == 0 || cell.len == 0)
            return name.len == cell.len;
        if (to_upper(name.ptr[0]) != to_upper(cell.ptr[0]))
            return false;
    }
}

/* Whether the text ends inside the quotes of a cell, given whether it starts inside them. */
static bool ends_in_quotes(struct span text, bool in_quotes)
{
    bool may_open = true; /* at the start of a cell, or after the first of a doubled quote */

    for (size_t i = 0; i < text.len; i++) {
        if (text.ptr[i] == '"' && (in_quotes || may_open)) {
            in_quotes = !in_quotes;
            may_open = true;
        } else if (text.ptr[i] != ' ') {
            may_open = is_one_of(text.ptr[i], SEPARATORS "=");
        }
    }
    return in_quotes;
}

/* A row that may be the header, with the further lines over which its quoted titles run. */
static struct span whole_heading(struct list_file *list, struct span line)
{
    buf_set(&list->heading, line);
    for (bool in_quotes = false;
         (in_quotes = ends_in_quotes(line, in_quotes)) && source_line(&list->source, &line);) {
        buf_add_char(&list->heading, '\n');
        buf_add(&list->heading, line);
    }
    return buf_span(&list->heading);
}

/* Takes the line as the header if it has the column, with the separator that splits it most. */
static bool take_header(struct list_file *list, struct span line)
{
    size_t widest = 0, namesakes = 0;

    for (const char *separator = SEPARATORS; *separator; separator++) {
        struct span rest = line, cell;
        size_t width = 0, found = 0, at = 0;

        for (enum cell_end end = CELL_BEFORE_MORE; end == CELL_BEFORE_MORE; width++) {
            end = take_cell(list, &rest, *separator, false, &cell);
            if (end != CELL_MISQUOTED && is_column_name(list, cell) && found++ == 0)
                at = width;
        }
        if (found && width > widest) {
            list->separator = (char)(width > 1 ? *separator : ANY_SEPARATOR);
            list->column_at = at;
            list->width = widest = width;
            namesakes = found;
        }
    }
    if (namesakes > 1)
        refuse(list, "two columns have that name: rename one");
    list->has_header |= widest > 0;
    return widest > 0;
}

/* Leaves the row's entry in `list->entry`. False after a failure. */
static bool read_row(struct list_file *list, struct span line)
{
    size_t filled = 0; /* up to the last cell that is not empty */
    enum cell_end end = CELL_BEFORE_MORE;
    struct span cell;

    if (list->separator == ANY_SEPARATOR)
        line = key_trim(line);
    for (size_t at = 0; end == CELL_BEFORE_MORE; at++) {
        end = take_cell(list, &line, list->separator, true, &cell);
        if (end == CELL_MISQUOTED)
            return refuse(list, "a quote is not closed at the end of its cell, so rows could be "
                                "lost: save the list again as CSV");
        if (list->has_header && at != list->column_at && is_column_name(list, cell))
            return refuse(list, "the column's name appears again in another column, so this may "
                                "be a second table: give each table as a list of its own");
        if (at == list->column_at)
            buf_set(&list->entry, cell);
        filled = cell.len ? at + 1 : filled;
    }
    if (list->separator == ANY_SEPARATOR && filled > 1)
        return refuse(list, "the line has several cells: name the column, as in FILE:Reference, "
                            "or put quotes around an entry that holds a comma or semicolon");
    if (list->column_at > 0 && filled > list->width)
        return refuse(list, "the row has more cells than the header, so its columns may have "
                            "shifted: put quotes around a cell that holds the separator");
    list->rows_without_entry += filled > 0 && list->entry.len == 0;
    return true;
}

bool list_next(struct list_file *list, struct span *entry)
{
    for (struct span line; !list->has_failed && source_line(&list->source, &line);) {
        const bool is_at_top = list->entries == 0;

        buf_clear(&list->entry);
        if (span_index(line, '\0') != NOT_FOUND)
            return refuse(list, "this is not text: save a workbook as CSV first");
        if (is_at_top && line.len == strlen("sep=;") && span_starts(line, SPAN("sep=")))
            continue;
        if (list->column.len && is_at_top)
            line = whole_heading(list, line);
        /* A title can look like a header, so the last one before the first entry counts. */
        if (list->column.len && is_at_top && (take_header(list, line) || !list->has_header))
            continue;
        if (list->column.len == 0 && list->gives_whole_lines)
            buf_set(&list->entry, key_trim(line));
        else if (!read_row(list, line))
            return false;
        *entry = buf_span(&list->entry);
        if (entry->len && !(list->has_header && is_column_name(list, *entry))) {
            list->entries++;
            return true;
        }
    }
    return false;
}

bool list_close(struct list_file *list)
{
    const struct place file = {.file = list->source.place.file};

    if (!list->has_failed && list->column.len && !list->has_header) {
        failure(&file, "no row names a column '%.*s': check the table's header",
                SPAN_ARG(list->column));
        list->has_failed = true;
    }
    if (!list->has_failed && list->rows_without_entry)
        warning(&file, "the column '%.*s' is empty in %" PRIu64 " row%s", SPAN_ARG(list->column),
                list->rows_without_entry, plural(list->rows_without_entry));
    source_close(&list->source);
    buf_free(&list->path);
    buf_free(&list->cell);
    buf_free(&list->heading);
    buf_free(&list->entry);
    return !list->has_failed;
}
