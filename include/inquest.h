/* libinquest: says why a Windows program crashed, hung or would not start.
 *
 * Make a context, set its options, and hand it inputs. Each input gives a report: a JSON document, described in
 * docs/reference/json.md, that can be queried or rendered.
 *
 * All text and paths are UTF-8, on Windows too. The library never prints or exits, and frees what it allocates. Once
 * its options are set, a context may be used from several threads at once. Reports are immutable, may be shared between
 * threads, and may outlive their context. Arguments are copied, or used only during the call.
 *
 * Three things concern the calling process on Linux:
 *   - Large inputs are mapped into memory, so one that shrinks while it is read raises SIGBUS. The library sets no
 *     signal handler. Handle it (docs/reference/limits.md says how), or pass files that others may change to
 *     inq_analyze_bytes.
 *   - The cache and temporary files are written, so a limit on the size of files raises SIGXFSZ unless it is ignored.
 *   - An .evtx log is read in a forked child, which the library waits for: expect SIGCHLD.
 *
 * Text from an input or an option can hold control characters. Only inq_report_render makes it safe to show.
 *
 * Functions, options and values of enumerations are only ever added. */
#ifndef INQUEST_H
#define INQUEST_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define INQ_API __attribute__((visibility("default")))
#else
#define INQ_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct inq_context inq_context;
typedef struct inq_report inq_report;

typedef enum inq_status {
    INQ_OK = 0,
    INQ_BAD_ARGUMENT = 1, /* an unknown option or format, a wrong value, or a NULL that is not allowed */
    INQ_BAD_INPUT = 2,    /* the input could not be read, or holds no evidence */
    INQ_NO_MEMORY = 3,
    INQ_STOPPED = 4 /* a callback returned non-zero, or the context was cancelled */
} inq_status;

/* Static text. */
INQ_API const char *inq_version(void);
INQ_API const char *inq_status_text(inq_status status);

/* A new context uses no network, and ignores _NT_SYMBOL_PATH: pass that on as "symbols" if it should count. */
INQ_API inq_status inq_context_create(inq_context **context);

/* A context for one call: it starts with the options of `parent`, but not its callbacks, and takes more of its own. It
 * shares the parent's open symbol files, unless symbol options differ or name a server. The parent must outlive it, and
 * take no more options meanwhile. Any thread may derive one at any time. */
INQ_API inq_status inq_context_derive(inq_context *parent, inq_context **context);

/* From any thread: the calls that diagnose, summarize or group with this context give up their downloads, start on no
 * further input, and return INQ_STOPPED. So do all later ones, so derive a context for each call that may be cancelled.
 */
INQ_API void inq_context_cancel(inq_context *context);

/* Accepts NULL. */
INQ_API void inq_context_destroy(inq_context *context);

/* Sets an option. Setting a list appends to it; of any other, the last value counts. Not for use during other calls on
 * this context.
 *
 *   "symbols"    list: a folder, file, URL or srv*cache*url path to search for binaries and symbols
 *   "source"     list: a folder in which source files are looked for
 *   "fetch"      "1" adds the well-known public symbol servers
 *   "cache"      the folder for downloads and indexes; by default one of the user's: see docs/developer/symbols.md
 *   "cache-limit"  the MiB that it may take; 10240 by default
 *   "no-cache"   "1" keeps nothing on disk
 *   "timeout"    seconds that a silent server is waited for
 *   "knowledge"  list: a YAML file of a team's own modules and known issues
 *   "jobs"       how many inputs, or parts of a lone long log, are worked on at once; by default one per processor
 *   "this-pc"    "1" adds this PC's error reports, dumps and event logs to the paths that are searched; Windows only
 *
 * The functions below name their own options. Those of programs, drivers and cabinets also count where an inq_analyze
 * function meets such a file. Options cannot be taken back: derive a context for those of one call.
 *
 * The files of "knowledge" and "inf" are checked at once, which can give INQ_BAD_INPUT. After any failure,
 * inq_context_error says what was wrong. */
INQ_API inq_status inq_context_set(inq_context *context, const char *key, const char *value);

/* Why the last call of inq_context_set failed, or "". Valid until the next, or the end of the context. */
INQ_API const char *inq_context_error(const inq_context *context);

/* What can take long, what a progress callback is told of it, and what its non-zero result does. */
typedef enum inq_activity {
    /* `done` of `total` bytes of `what` have come; `total` is 0 if unknown. `what` is NULL when all downloads have
     * ended. Non-zero gives them up, and the report is made without those symbols. */
    INQ_DOWNLOADING = 0,
    /* inq_group_paths, once it has run for a moment: `done` inputs are in, of which `what` was the last. `what` is NULL
     * at the end. Non-zero stops the call. */
    INQ_GROUPING = 1,
    /* inq_run_program and inq_attach_process, many times a second. `what` is a line for the user, or mostly NULL.
     * Non-zero, then and from then on, ends the watching: the report still tells what was seen. */
    INQ_WATCHING = 2,
    /* The functions that search folders: the file `what` has given evidence. Non-zero stops the call. */
    INQ_READING = 3,
    /* The functions that take several inputs: work on the file `what` starts, and with `done` 1, has ended otherwise
     * than by lack of memory. Non-zero at the start leaves it unread, with the error "set-aside": a supervisor that saw
     * a file end its worker can so have the rest reported. */
    INQ_EXAMINING = 4
} inq_activity;

/* Calls come from any thread, but for each activity one at a time. `what` may hold text from an input. */
typedef int (*inq_progress_fn)(void *user, const char *what, uint64_t done, uint64_t total);

/* Sets or, with NULL, removes the callback of one activity. */
INQ_API inq_status inq_context_set_progress(inq_context *context, inq_activity activity, inq_progress_fn progress,
                                            void *user);

/* Diagnose one input, whose type is found from its content. The path "-" is standard input. `name` is only shown,
 * so nothing is searched for beside it. A folder, an archive or several saved reports are more than one input, and are
 * refused: those are for inq_analyze_paths.
 *
 * INQ_OK and INQ_BAD_INPUT both give a report, which the caller destroys; the latter's has "/error/text". After any
 * other status `*report` is NULL. */
INQ_API inq_status inq_analyze_file(inq_context *context, const char *path, inq_report **report);
INQ_API inq_status inq_analyze_bytes(inq_context *context, const char *name, const void *bytes, size_t size,
                                     inq_report **report);

/* Whether a whole file holds nothing but reports that this or an earlier version wrote, in any format. */
INQ_API int inq_is_report(const void *bytes, size_t size);

/* For text from an input that is to go to a terminal: whether its first character is valid UTF-8, and can neither move
 * the cursor nor reorder what is shown. `*length` becomes the bytes to pass. `text` must not be empty. */
INQ_API int inq_is_harmless(const char *text, size_t *length);

/* Gets each report, which is destroyed when it returns. `alone` is non-zero if the call's only input is this file.
 * Calls come from any thread, but one at a time. Return non-zero to stop. */
typedef int (*inq_report_fn)(void *user, const inq_report *report, int alone);

/* Diagnoses files, and all in folders and archives, in parallel. Reports arrive in the order given, a folder's by name.
 * A file in a folder that neither holds evidence nor is named as if it did is passed over; any other bad input gives a
 * report with an error, and the status is still INQ_OK. */
INQ_API inq_status inq_analyze_paths(inq_context *context, const char *const *paths, size_t count,
                                     inq_report_fn receive, void *user);

/* The same for a reader, who wants one answer. What is found in folders, archives, event logs and on this PC gives one
 * report: the overview, or the failure's own if there is only one. Reports with an error follow it.
 *
 *   "details"  "1" has every report follow it */
INQ_API inq_status inq_summarize_paths(inq_context *context, const char *const *paths, size_t count,
                                       inq_report_fn receive, void *user);

/* Says in one report which of the failures in the inputs of inq_analyze_paths are the same bug. Bad inputs are listed
 * under "/skipped", and the status is still INQ_OK. */
INQ_API inq_status inq_group_paths(inq_context *context, const char *const *paths, size_t count, inq_report **report);

/* A file in memory. `name` is only shown, and may have folders, with / between them. */
typedef struct inq_input {
    const char *name;
    const void *bytes;
    size_t size;
} inq_input;

/* The three functions above, for inputs in memory, archives among them. One input counts as a file that was named.
 * Several count as the files of a folder, in their order, and are searched for each other's binaries and symbols. Where
 * one is a dump, programs serve only as those. Nothing is looked for on disk but in the places of "symbols". */
INQ_API inq_status inq_analyze_inputs(inq_context *context, const inq_input *inputs, size_t count,
                                      inq_report_fn receive, void *user);
INQ_API inq_status inq_summarize_inputs(inq_context *context, const inq_input *inputs, size_t count,
                                        inq_report_fn receive, void *user);
INQ_API inq_status inq_group_inputs(inq_context *context, const inq_input *inputs, size_t count, inq_report **report);

enum {
    INQ_SYMBOL_KEY_SIZE = 160
};

/* Names a binary, a PDB or a .sym file by its identity: a folder of "symbols" finds it as by-id/KEY. A key is the debug
 * id or the code id in upper-case hex, then "." or "-", and more hex digits and letters; no text from the input is in
 * it. The name matters only for a binary, where it must be the module's. INQ_BAD_INPUT for any other file. */
INQ_API inq_status inq_symbol_key(const inq_input *input, char key[INQ_SYMBOL_KEY_SIZE]);

/* Explains error codes, symbolic names or words of a message, in one report. If any query is neither a code nor a
 * name, all are joined as one message. No match is still INQ_OK; a `count` of 0 is INQ_BAD_ARGUMENT. */
INQ_API inq_status inq_explain_codes(inq_context *context, const char *const *queries, size_t count,
                                     inq_report **report);

/* Says of each program or DLL, those under folders too, whether it will load. Works as inq_analyze_paths does, but
 * looks into no archive.
 *
 *   "sysroot"  the folder that holds the target's Windows/; by default this machine's, or elsewhere none
 *   "path"     list: a folder on the program's PATH
 *   "dll-dir"  list: a folder that it adds to the search, as os.add_dll_directory does
 *   "cwd"      the folder that it is started from
 *   "runtime"  the target's version of .NET: "4.7.2"
 *   "ignore"   list: a DLL or file whose faults do not count; * and ? are wildcards
 *   "strict"   "1" has a warning fail the check too
 *   "tree"     "1" has the rendered report show every DLL */
INQ_API inq_status inq_check_programs(inq_context *context, const char *const *paths, size_t count,
                                      inq_report_fn receive, void *user);

/* The same, but the files that are found in folders get one report together, under "/release". With "details" or
 * "tree", their own come before it. */
INQ_API inq_status inq_summarize_programs(inq_context *context, const char *const *paths, size_t count,
                                          inq_report_fn receive, void *user);

/* Says of each kernel driver, those under folders too, why it does not start, or does not start twice. Works as
 * inq_check_programs does.
 *
 *   "error"    what the failed start gave: "1058", "0xc0000428" or a name
 *   "inf"      the driver's INF file
 *   "sysroot"  the folder that holds the target's Windows/; by default none */
INQ_API inq_status inq_check_drivers(inq_context *context, const char *const *paths, size_t count,
                                     inq_report_fn receive, void *user);

/* Describes Windows CE cabinets, those under folders too, and says in one report which fits a device:
 *
 *   "device-os"      its version of Windows CE, as it shows it: "05.00.1400"
 *   "device-cpu"     its processor: "ARMV4I"
 *   "device-family"  "ce", "pocketpc" or "smartphone"
 *
 * Returns as inq_analyze_file does. Where only some inputs are bad the status is INQ_OK, and notes name them. */
INQ_API inq_status inq_choose_cabinet(inq_context *context, const char *const *paths, size_t count,
                                      inq_report **report);

/* Runs a program under Windows' debugging API, with its children, and reports how it ended. `words` are the program and
 * its arguments. It shares the caller's standard input and output, and its error mode: without SEM_FAILCRITICALERRORS,
 * a load failure waits in a message box. A dump is written of each failure.
 *
 *   "dump-dir"       where the dumps go; by default the current folder, or else the temporary one
 *   "full"           "1" puts all of the process's memory into them
 *   "repeat"         run it up to this many times, until it fails
 *   "keep-going"     "1" goes on after a failure
 *   "hang-after"     seconds after which a run counts as hung
 *   "trace-handles"  "1" records who opens and closes each handle
 *   "guard-heap"     "1" gives a program that is run Windows' page heap
 *
 * Returns as inq_analyze_file does. Elsewhere than on Windows the report is the error "needs-windows". */
INQ_API inq_status inq_run_program(inq_context *context, const char *const *words, size_t count, inq_report **report);

/* The same for a process that runs already, and is left running. `words` is its id, in decimal. "repeat" and
 * "keep-going" do not apply. */
INQ_API inq_status inq_attach_process(inq_context *context, const char *const *words, size_t count,
                                      inq_report **report);

/* Says in one report what lies at each address, which is text in hex, and why a profiler could not name code. With no
 * address and none of these options it checks this machine's settings for profiling, and changes none.
 *
 *   "pid", "maps", "dump"  one of: a running process's id, a saved /proc/PID/maps, a dump
 *   "perf"                 a file with the output of `perf script`, or "-"
 *   "perf-map"             list: a JIT's perf-PID.map
 *   "kallsyms"             a copy of /proc/kallsyms
 *
 * Returns as inq_analyze_file does, and INQ_BAD_ARGUMENT for text that is no address. */
INQ_API inq_status inq_locate_addresses(inq_context *context, const char *const *addresses, size_t count,
                                        inq_report **report);

/* Keeps a report beyond the callback that got it, until the result is destroyed. */
INQ_API inq_report *inq_report_keep(const inq_report *report);

/* Accepts NULL. */
INQ_API void inq_report_destroy(inq_report *report);

/* The value at a JSON pointer such as "/verdict/culprit" or "/incidents/0/stack/2/line": a string as it is, anything
 * else as JSON. NULL if it is absent or null. Valid as long as the report. */
INQ_API const char *inq_report_get(const inq_report *report, const char *pointer);

/* The length of the array at a JSON pointer; 0 if there is none. */
INQ_API size_t inq_report_count(const inq_report *report, const char *pointer);

/* What the command-line tool exits with for this report: 0 to 4. */
INQ_API int inq_report_exit_code(const inq_report *report);

/* Takes a part of the output. Return non-zero to stop. */
typedef int (*inq_write_fn)(void *user, const char *bytes, size_t size);

/* Writes the report as "text", "markdown", "html" or one line of "json". `options` is NULL or a list such as
 * "color,width=80":
 *
 *   color        use a terminal's colours
 *   width=N      wrap prose to fit N columns, within 40 to 100; 0 is as 100, the default
 *   verbose      leave nothing out: every thread, frame, finding and note. "all-threads" is the same
 *   heading      start with the input's path
 *   part=N       N reports were written to the same file before: Markdown and HTML go on from there
 *   embed        HTML for a page of the caller's: only the <article>, with stacks and other lines of code folded
 *   redact       keep only what is known to be harmless: see docs/user/reports.md
 *
 * JSON always holds everything, and heeds only the last. An unknown format or option is INQ_BAD_ARGUMENT, and nothing
 * is written. The bytes last only during the call of `write`. */
INQ_API inq_status inq_report_render(const inq_report *report, const char *format, const char *options,
                                     inq_write_fn write, void *user);

/* Writes several reports in their order, with "part" counting up, and destroys them whatever the status. The work is
 * done in parallel, as far as the context's "jobs" allows. */
INQ_API inq_status inq_render_reports(const inq_context *context, inq_report *const *reports, size_t count,
                                      const char *format, const char *options, inq_write_fn write, void *user);

#ifdef __cplusplus
}
#endif

#endif
