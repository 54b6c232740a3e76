/*
 * What every program shares: options, input files, standard output and the exit status. This
 * folder is the only part of the library that prints diagnostics or exits.
 *
 * A program calls cli_start, then cli_option until it gives 0, then cli_table or cli_output, reads
 * with cli_next_source or cli/rows.h, and returns cli_finish().
 */
#ifndef MQLOG_CLI_CLI_H
#define MQLOG_CLI_CLI_H

#include "base/source.h"
#include "cli/diagnostics.h"
#include "stream/table.h"

#define MQLOG_VERSION "1.1.0"

struct program {
    const char *name;
    const char *options; /* as for getopt(3); -H, -f, -h and -V are handled here */
    const char *usage;   /* the synopsis, a line for each option, and an example */
};

void cli_start(const struct program *program, int argc, char **argv);

/* The next option's letter, or 0 after the last. Options may follow files, up to "--". */
int cli_option(const char **argument);

_Noreturn void cli_usage_error(const char *format, ...) PRINTF_LIKE(1, 2);

/* For options that choose what a program prints: sets `*mode`, unless another has. */
void cli_set_mode(int *mode, int option);

/* Standard output. It is flushed whenever the input pauses. */
struct sink *cli_output(void);

/* The one table on standard output, with -H and -f applied. */
struct table *cli_table(const char *columns);

/* Takes the first of the files named, for a program to which that is no input. NULL if none is. */
const char *cli_take_operand(void);

/* How many files the command line names. */
size_t cli_file_count(void);

/*
 * Opens the next file named, or standard input if none was. Those that cannot be opened, or are
 * known not to be text, are reported and passed over. The caller closes it.
 */
bool cli_next_source(struct source *source);

/* From now on cli_next_source gives the bytes of any file as they are. */
void cli_take_bytes(void);

/*
 * For a program that keeps a row back. `release` is called whenever the input pauses, and before
 * the program ends, also by a fault.
 */
void cli_on_pause(void (*release)(void));

/* Shows how far the reading has come, where standard error is a terminal. */
void cli_show_progress(void);

/* Closes standard output, and returns the exit status. */
int cli_finish(void);

/* Ends the program now, after a failure has been reported. */
_Noreturn void cli_give_up(void);

#endif
