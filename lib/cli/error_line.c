#include "cli/error_line.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/hex.h"
#include "base/lsn.h"
#include "base/unicode.h"

static const char *program_name = "mqlog";
static bool withholds;
static size_t brief_width; /* of the line that error_line_show_briefly has left on the screen */

void error_lines_name_program(const char *name)
{
    program_name = name;
}

void error_lines_withhold(void)
{
    withholds = true;
}

/* Keeps the last byte free for a newline. */
static void add_bytes(struct error_line *line, const char *bytes, size_t count)
{
    if (line->len + count >= sizeof line->text)
        return;
    memcpy(line->text + line->len, bytes, count);
    line->len += count;
}

void error_line_add(struct error_line *line, const char *text)
{
    for (struct span rest = span_of(text); rest.len;) {
        uint32_t code;
        const size_t len = utf8_read(rest, &code);
        const bool is_safe = len > 0 && !unicode_is_control(code);
        const unsigned byte = span_byte(rest, 0);
        const char escape[] = {'%', HEX_UPPER[byte >> 4], HEX_UPPER[byte & 15]};

        add_bytes(line, is_safe ? rest.ptr : escape, is_safe ? len : sizeof escape);
        rest = span_from(rest, is_safe ? len : 1);
    }
}

static void add_prefix(struct error_line *line, const char *text)
{
    error_line_add(line, text);
    error_line_add(line, ": ");
}

void error_line_start(struct error_line *line, const struct place *place)
{
    struct lsn_text lsn;
    char number[24] = "";

    line->len = 0;
    add_prefix(line, program_name);
    if (place && place->file) {
        if (place->line)
            snprintf(number, sizeof number, ":%" PRIu64, place->line);
        error_line_add(line, place->file);
        add_prefix(line, number);
    }
    if (place && place->pos)
        add_prefix(line, lsn_format(&lsn, place->pos).ptr);
}

/* A failure is ignored, since there is nowhere to report it. */
static void write_bytes(const struct error_line *line)
{
    for (size_t done = 0; done < line->len;) {
        const ssize_t written = write(STDERR_FILENO, line->text + done, line->len - done);

        if (written > 0)
            done += (size_t)written;
        else if (written == 0 || errno != EINTR)
            return;
    }
}

void error_line_show_briefly(const char *text)
{
    struct error_line line = {.len = 0};

    if (brief_width) {
        add_bytes(&line, "\r", 1);
        for (; brief_width; brief_width--)
            add_bytes(&line, " ", 1);
        add_bytes(&line, "\r", 1);
    }
    if (text) {
        const size_t start = line.len;

        add_prefix(&line, program_name);
        error_line_add(&line, text);
        brief_width = line.len - start;
    }
    write_bytes(&line);
}

void error_line_write(const struct error_line *line)
{
    struct error_line shown = *line;

    if (withholds) {
        shown.len = 0;
        add_prefix(&shown, program_name);
        error_line_add(
            &shown, "a notice is withheld: to see it, keep standard error apart from the output");
    }
    shown.text[shown.len++] = '\n';
    error_line_show_briefly(NULL);
    write_bytes(&shown);
}
