#include "api/cabinet.h"

#include "input/input.h"
#include "input/input_walk.h"
#include "rules/diagnose.h"
#include "tools/cab/package_fit.h"
#include "tools/cab/package_json.h"
#include "tools/cab/read_package.h"
#include "tools/cab/rules.h"

static const char format_name[] = "ce-cabinet";

static inq_status accept_if(bool is_known, inq_context *context, const char *wanted, const char *value) {
    if (is_known)
        return INQ_OK;
    context->error = arena_printf(&context->errors, "%s, not \"%s\"", wanted, value);
    return INQ_BAD_ARGUMENT;
}

inq_status cabinet_set_device_os(inq_context *context, const char *value) {
    return accept_if(ce_device_set_os(&(struct ce_device){0}, value), context,
                     "device-os takes a version of Windows CE, such as 05.00.1400 or 4.20", value);
}

inq_status cabinet_set_device_cpu(inq_context *context, const char *value) {
    return accept_if(ce_device_set_cpu(&(struct ce_device){0}, value), context,
                     "device-cpu takes a processor such as ARMV4I, ARMV4, XScale, MIPSII, MIPSIV, SH3, SH4 or x86",
                     value);
}

inq_status cabinet_set_device_family(inq_context *context, const char *value) {
    return accept_if(ce_device_set_family(&(struct ce_device){0}, value), context,
                     "device-family takes ce, pocketpc or smartphone", value);
}

static struct ce_device device_of(const inq_context *context) {
    struct ce_device device = {0};
    const char *os = context_setting(context, "device-os");
    const char *cpu = context_setting(context, "device-cpu");
    const char *family = context_setting(context, "device-family");
    if (os)
        (void)ce_device_set_os(&device, os);
    if (cpu)
        (void)ce_device_set_cpu(&device, cpu);
    if (family)
        (void)ce_device_set_family(&device, family);
    ce_device_settle(&device);
    return device;
}

static struct note add_package(struct evidence *evidence, const char *path, struct slice bytes) {
    struct package package = {.path = path};
    struct note error = package_read(&evidence->arena, bytes, &package);
    if (!error.id)
        ARRAY_APPEND(&evidence->arena, &evidence->packages->packages, package);
    return error;
}

static inq_status choose(inq_context *context, struct evidence *evidence, inq_report **report) {
    struct diagnosis diagnosis = {0};
    evidence->packages->device = device_of(context);
    if (!evidence->error.id && !evidence->arena.failed)
        package_fit_all(&evidence->arena, evidence->packages);
    if (!evidence->error.id && !evidence->arena.failed)
        diagnose_check(evidence, context->knowledge, rule_packages, &diagnosis);
    return analyze_finish(evidence, &diagnosis, package_json, report);
}

inq_status cabinet_check(inq_context *context, const struct input *input, inq_report **report) {
    struct package_set set = {0};
    struct evidence evidence = {.path = input->path, .packages = &set};
    evidence.error = add_package(&evidence, input->path, input->bytes);
    evidence.format = evidence.error.id ? NULL : format_name;
    return choose(context, &evidence, report);
}

/* Gives what is wrong with the input, unless it is just another kind of file in a folder. */
static struct note take_step(struct evidence *evidence, const struct walk_step *step) {
    if (step->problem.id && !step->error)
        return step->problem;
    struct file_view file;
    enum file_error error = step->error ? step->error : input_open(step->path, &file);
    evidence->arena.failed |= error == FILE_NO_MEMORY;
    if (error)
        return input_problem(error);
    struct note problem = add_package(evidence, step->path, file.bytes);
    file_close(&file);
    bool matters =
        step->kind == WALK_NAMED_FILE || (problem.id && !input_is_passed_over(INPUT_CABINETS, step->path, problem.id));
    return matters ? problem : (struct note){0};
}

/* Returns whether every input could be read. */
static bool gather(struct evidence *evidence, const char *const *paths, size_t count) {
    struct input_walk walk = {.paths = paths, .path_count = count, .wanted = INPUT_CABINETS};
    struct walk_step step;
    size_t accounted = 0; /* the packages that came before the folder that is being walked */
    while (input_walk_next(&walk, &evidence->arena, &step) && !evidence->arena.failed) {
        struct note problem = {0};
        if (step.kind != WALK_FOLDER_END)
            problem = take_step(evidence, &step);
        else if (evidence->packages->packages.count == accounted)
            problem = (struct note){"no-evidence", "no Windows CE cabinet is in this folder"};
        if (step.kind != WALK_FOUND_FILE)
            accounted = evidence->packages->packages.count;
        if (!problem.id)
            continue;
        evidence_note(evidence, "input-skipped", "%s: %s", step.path, problem.text);
        if (!evidence->error.id) {
            evidence->error = problem;
            evidence->path = step.path;
        }
    }
    input_walk_deinit(&walk);
    return !evidence->error.id;
}

inq_status inq_choose_cabinet(inq_context *context, const char *const *paths, size_t count, inq_report **report) {
    if (!report_can_start(context, paths, count, report))
        return INQ_BAD_ARGUMENT;
    struct package_set set = {0};
    struct evidence evidence = {.packages = &set};
    bool is_whole = gather(&evidence, paths, count);
    if (set.packages.count) {
        evidence.error = (struct note){0};
        evidence.path = count == 1 ? paths[0] : NULL;
        evidence.format = format_name;
    }
    inq_status status = choose(context, &evidence, report);
    if (status == INQ_OK && !is_whole)
        report_set_exit_code(*report, REPORT_BAD_INPUT);
    return report_note_symbol_path(context, status, report);
}
