#include "help.h"
#include "options.h"
#include "output.h"
#include "overwrite.h"
#include "platform.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_WAITING = 32,
    MOST_WAITING_BEHIND_OVERVIEW = 4096, /* these are in memory anyway, and fill the time that it takes */
};

struct run {
    const inq_context *context;
    const struct options *options;
    struct output output;
    char style[64]; /* options for inq_report_render */
    size_t shown;
    inq_report *waiting[MOST_WAITING_BEHIND_OVERVIEW]; /* to be rendered together */
    size_t waiting_count;
    bool has_overview;
    int exit_code;
    bool refused; /* the output file turned out to be an input, in a folder */
};

static void choose_style(struct run *run) {
    struct terminal terminal = run->options->output ? (struct terminal){0} : platform_terminal(stdout);
    char *no_color = platform_environment("NO_COLOR");
    (void)snprintf(run->style, sizeof run->style, "width=%u%s%s%s", terminal.width,
                   terminal.escapes && !no_color ? ",color" : "", run->options->verbose ? ",verbose" : "",
                   run->options->redact ? ",redact" : "");
    free(no_color);
}

static void raise_exit_code(struct run *run, int code) {
    if (code > run->exit_code)
        run->exit_code = code;
}

static void note_status(struct run *run, inq_status status) {
    if (status == INQ_OK || run->refused)
        return;
    if (status != INQ_STOPPED)
        output_complain(NULL, inq_status_text(status));
    raise_exit_code(run, EXIT_WE_FAILED);
}

/* An inq_write_fn for the text of a report that has an error: one line. */
static int complain_of_line(void *unused, const char *bytes, size_t size) {
    (void)unused;
    char *line = calloc(size + 1, 1);
    if (line && size)
        output_complain(NULL, memcpy(line, bytes, size - 1));
    free(line);
    return 0;
}

static void complain_of_input(struct run *run, const inq_report *report, const char *error) {
    if (run->options->redact)
        note_status(run, inq_report_render(report, "text", "redact", complain_of_line, NULL));
    else
        output_complain(inq_report_get(report, "/input/path"), error);
}

/* Renders one report, or with NULL those that wait. */
static int render(struct run *run, const inq_report *report, bool has_heading) {
    char style[sizeof run->style + sizeof ",heading,part=18446744073709551615"];
    (void)snprintf(style, sizeof style, "%s%s,part=%zu", run->style, has_heading ? ",heading" : "", run->shown);
    const char *format = run->options->format;
    inq_status status = report ? inq_report_render(report, format, style, output_write, &run->output)
                               : inq_render_reports(run->context, run->waiting, run->waiting_count, format, style,
                                                    output_write, &run->output);
    run->shown += report ? 1 : run->waiting_count;
    run->waiting_count = 0;
    note_status(run, status);
    return status != INQ_OK;
}

static int show_report(void *user, const inq_report *report, int alone) {
    struct run *run = user;
    bool is_text = strcmp(run->options->format, "text") == 0;
    raise_exit_code(run, inq_report_exit_code(report));
    const char *error = inq_report_get(report, "/error/text");
    if (error && run->waiting_count && render(run, NULL, true))
        return 1;
    if (error && strcmp(run->options->format, "json") != 0)
        complain_of_input(run, report, error);
    if (error && is_text)
        return 0;
    /* A program that shared our output may have left its last line open. */
    bool follows_program = run->options->command->operands == OPERANDS_COMMAND_LINE && !run->options->output && !error;
    if ((is_text && run->shown) || follows_program)
        (void)output_write(&run->output, "\n", 1);
    /* Text and JSON are read as they come, but a document only when it is whole. */
    bool is_overview = inq_report_get(report, "/overview/checks_passed") != NULL;
    run->has_overview |= is_overview;
    if ((alone && !is_overview) || is_text || strcmp(run->options->format, "json") == 0)
        return (run->waiting_count && render(run, NULL, true)) || render(run, report, !alone);
    run->waiting[run->waiting_count++] = inq_report_keep(report);
    return run->waiting_count >= (run->has_overview ? MOST_WAITING_BEHIND_OVERVIEW : MOST_WAITING) &&
           render(run, NULL, true);
}

static int report_on_watching(void *user, const char *message, uint64_t done, uint64_t total) {
    (void)done;
    (void)total;
    const struct run *run = user;
    if (message && !run->options->redact)
        output_complain(NULL, message);
    return platform_interrupted();
}

static int guard_output(void *user, const char *path, uint64_t done, uint64_t total) {
    (void)done;
    (void)total;
    struct run *run = user;
    run->refused = overwrite_would_lose(run->options, path);
    if (run->refused)
        raise_exit_code(run, EXIT_USAGE);
    return run->refused;
}

/* Otherwise a program that waits for a paste looks like one that hangs. */
static void invite_paste(const struct options *options) {
    const char *keys = platform_end_of_typing();
    for (size_t i = 0; keys && options->command->operands == OPERANDS_FILES && !options->command->serves &&
                       i < options->operand_count;
         i++) {
        if (strcmp(options->operands[i], "-") == 0) {
            (void)fprintf(stderr, "Paste the text, then press %s on an empty line.\n", keys);
            return;
        }
    }
}

static void run_command(struct run *run, inq_context *context) {
    const struct options *options = run->options;
    if (options->help) {
        help_write(&run->output, options->command_named ? options->command : NULL);
    } else if (options->version) {
        char line[64];
        (void)snprintf(line, sizeof line, "inquest %s\n", inq_version());
        (void)output_write(&run->output, line, strlen(line));
    } else if (options->command->serves) {
        raise_exit_code(run,
                        serve(options->settings, options->setting_count, options->operands, options->operand_count));
    } else if (options->command->report_once) {
        inq_report *report = NULL;
        if (options->command->watches) {
            platform_catch_interrupt();
            (void)inq_context_set_progress(context, INQ_WATCHING, report_on_watching, run);
        }
        inq_status status = options->command->report_once(context, options->operands, options->operand_count, &report);
        if (status == INQ_BAD_ARGUMENT && options->command->wrong_operand) {
            output_complain(NULL, options->command->wrong_operand);
            raise_exit_code(run, EXIT_USAGE);
        } else if (!report)
            note_status(run, status);
        else
            (void)show_report(run, report, true);
        inq_report_destroy(report);
    } else if (options->command->summarize && strcmp(options->format, "json") != 0) {
        note_status(run, options->verbose ? inq_context_set(context, "details", "1") : INQ_OK);
        note_status(run,
                    options->command->summarize(context, options->operands, options->operand_count, show_report, run));
    } else {
        note_status(
            run, options->command->report_each(context, options->operands, options->operand_count, show_report, run));
    }
}

/* By a double click, or by files that were dropped on the program. */
static bool is_opened_from_desktop(int count, char **arguments) {
    for (int i = 1; i < count; i++)
        if (!platform_is_desktop_path(arguments[i]))
            return false;
    return platform_leave_own_console();
}

int main(int count, char **arguments) {
    bool has_started = platform_start(&count, &arguments);
    if (has_started && count == 2 && strcmp(arguments[1], SERVE_WORKER_ARGUMENT) == 0)
        return serve_as_worker();
    if (has_started && count > 0 && is_opened_from_desktop(count, arguments))
        return serve(&(struct serve_setting){"open", "1"}, 1, (const char *const *)arguments + 1, (size_t)count - 1);
    inq_context *context = NULL;
    if (!has_started || inq_context_create(&context) != INQ_OK) {
        output_complain(NULL, inq_status_text(INQ_NO_MEMORY));
        return EXIT_WE_FAILED;
    }
    if (count == 1) {
        help_write(&(struct output){.stream = stderr}, NULL);
        (void)fputc('\n', stderr);
    }
    struct options options;
    struct run run = {
        .context = context, .options = &options, .exit_code = (int)options_parse(&options, context, count, arguments)};
    if (run.exit_code == EXIT_REPORTED) {
        run.output.path = options.output;
        choose_style(&run);
        if (platform_terminal(stderr).escapes) {
            (void)inq_context_set_progress(context, INQ_DOWNLOADING, output_progress, NULL);
            (void)inq_context_set_progress(context, INQ_GROUPING, output_group_progress, NULL);
        }
        if (options.output && platform_is_plain(options.output))
            (void)inq_context_set_progress(context, INQ_READING, guard_output, &run);
        if (!options.help && !options.version)
            invite_paste(&options);
        run_command(&run, context);
        if (run.waiting_count)
            (void)render(&run, NULL, true);
        if (platform_lost_bytes()) {
            output_complain(NULL, "a file shrank, or its disk failed, while it was being read: run this again");
            raise_exit_code(&run, EXIT_BAD_INPUT);
        }
    }
    /* First, as Windows does not replace a symbol file that is still mapped. */
    inq_context_destroy(context);
    if (!output_finish(&run.output, run.exit_code != EXIT_WE_FAILED && !run.refused))
        raise_exit_code(&run, EXIT_WE_FAILED);
    return run.exit_code;
}
