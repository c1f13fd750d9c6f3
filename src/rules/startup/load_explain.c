#include "rules/startup/load_explain.h"

#include "base/ascii.h"
#include "base/path.h"
#include "rules/command_text.h"
#include "rules/next_steps.h"

#include <string.h>

struct explanation {
    struct inquiry *inquiry;
    const struct load_fault *fault;
    const struct load_inspection *inspection; /* NULL unless the files were read */
    struct load_subject subject;
    const char *name;     /* of the module at fault, or NULL */
    const char *importer; /* "app.exe" or "the program" */
    const char *opening;  /* the same, to begin a sentence */
    struct finding *finding;
    enum cause cause;
    bool blames;
};

static void conclude(struct explanation *it, enum cause cause, bool blames, const char *pattern, ...) PRINTF_LIKE(4, 5);

/* Each of these findings has its cause's name as its id. */
static void conclude(struct explanation *it, enum cause cause, bool blames, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *summary = arena_vprintf(it->inquiry->arena, pattern, arguments);
    va_end(arguments);
    const char *id = cause == CAUSE_OUTDATED_RUNTIME ? "missing-framework" : cause_name(cause);
    it->finding = finding_add(it->inquiry, id, SEVERITY_ERROR, "%s", summary);
    it->cause = cause;
    it->blames = blames;
}

static void advise(struct explanation *it, const char *command, const char *text) {
    finding_advise(it->inquiry, it->finding, command, "%s", text);
}

/* A service's name is not its program's. */
static const char *program_name(const struct explanation *it) {
    return it->inquiry->incident->kind == INCIDENT_SERVICE_FAILURE ? "PROGRAM.exe" : program_for_command(it->inquiry);
}

static void advise_dependency_check(struct explanation *it, const char *file, const char *purpose) {
    if (it->inspection)
        return;
    finding_advise(it->inquiry, it->finding,
                   arena_printf(it->inquiry->arena, "inquest deps \"%s\"", command_text(file, program_name(it))),
                   "Check %s on that machine, to %s.", file ? path_name(file) : it->importer, purpose);
    finding_mark_inquiry(it->finding);
}

static void advise_loader_snaps(struct explanation *it) {
    if (it->inspection)
        return;
    advise(it, arena_printf(it->inquiry->arena, "gflags /i \"%s\" +sls", program_name(it)),
           "Have the loader name the file: turn on loader snaps, start the program under WinDbg or Visual Studio, "
           "and give inquest the debugger's output. Turn them off again with -sls.");
    finding_mark_inquiry(it->finding);
}

static void advise_search(struct explanation *it, const char *text) {
    if (!it->inspection)
        advise(it, arena_printf(it->inquiry->arena, "where.exe \"%s\"", command_text(it->name, "NAME.dll")), text);
}

static void advise_repair_windows(struct explanation *it) {
    advise(it, "sfc /scannow", "Have Windows check and restore its own files, from an administrator's prompt.");
}

/* True if the knowledge base says where the file comes from. */
static bool advise_source(struct explanation *it) {
    const struct known_module *known = &it->subject.known;
    if (known->traits & TRAIT_DEBUG_RUNTIME) {
        advise(it, NULL,
               "Ask the program's author for a release build, or build it in the Release configuration. No "
               "redistributable holds a debug runtime.");
        return true;
    }
    const char *source = load_subject_advice(it->inquiry->arena, &it->subject, it->fault->wanted_arch);
    if (known->by_path || it->subject.is_windows || known->category == CATEGORY_SYSTEM || !source)
        return false;
    advise(it, NULL, source);
    return true;
}

/* True if a bad copy comes before a good one. */
static bool advise_unhiding(struct explanation *it) {
    const char *hidden = it->inspection ? it->inspection->hidden_copy : NULL;
    if (!hidden)
        return false;
    it->finding->summary = arena_printf(it->inquiry->arena, "%s %s hides a good one: %s.", it->finding->summary,
                                        it->fault->module, hidden);
    finding_advise(it->inquiry, it->finding, NULL, "Remove or rename %s, unless another program needs it there.",
                   it->fault->module);
    return true;
}

static bool advise_nearby_copy(struct explanation *it) {
    const char *nearby = it->inspection ? it->inspection->nearby_copy : NULL;
    if (nearby && it->inspection->is_extension)
        finding_advise(
            it->inquiry, it->finding, NULL,
            "Before the import, call os.add_dll_directory with the folder of %s, or put that file beside the "
            "module. Python searches neither PATH nor subfolders.",
            nearby);
    else if (nearby)
        finding_advise(it->inquiry, it->finding, NULL,
                       "Put %s beside the program, or its folder on PATH: Windows does not search subfolders.", nearby);
    return nearby != NULL;
}

static void explain_missing_api_set(struct explanation *it) {
    if (ascii_find(it->name, "-crt-")) {
        conclude(it, CAUSE_MISSING_DLL, false,
                 "%s needs the Universal C Runtime, which this Windows lacks. %s is one of that runtime's names.",
                 it->opening, it->name);
        advise(it, NULL,
               "Install Windows update KB2999226, then the latest Visual C++ Redistributable. Windows 10 and later "
               "have this runtime built in.");
    } else {
        conclude(it, CAUSE_MISSING_DLL, false,
                 "%s was built for a newer Windows: it needs the API set %s, which this one lacks.", it->opening,
                 it->name);
        advise(it, NULL, "Use a release of the program that supports this Windows, or upgrade Windows.");
    }
    advise(it, NULL, "Do not download a file of that name: an API set is a name that Windows redirects, not a DLL.");
}

static void explain_missing(struct explanation *it) {
    const struct load_fault *fault = it->fault;
    if (!it->name) {
        conclude(it, CAUSE_MISSING_DLL, false, "%s needs a DLL that Windows could not find%s. Nothing here names it.",
                 it->opening, fault->delayed ? " when it was first called (a delay load)" : "");
        if (!fault->delayed && !fault->importer && !it->inquiry->incident->thrown.type &&
            program_can_be_run(it->inquiry) && !knowledge_in_setting(it->inquiry->incident, "python"))
            advise(it, NULL, "Start the program from Explorer: Windows then shows a box with the DLL's name.");
        if (!knowledge_in_setting(it->inquiry->incident, "python"))
            advise(it, NULL,
                   "The usual gap on a fresh machine is the Visual C++ Redistributable for the program's CPU.");
        advise_dependency_check(it, it->fault->importer, "name the missing one");
        advise_loader_snaps(it);
        return;
    }
    if (load_is_api_set(it->name)) {
        explain_missing_api_set(it);
        return;
    }
    if (it->subject.known.traits & TRAIT_DEBUG_RUNTIME)
        conclude(it, CAUSE_MISSING_DLL, true, "%s is a debug build: it needs %s, which comes only with Visual Studio.",
                 it->opening, it->name);
    else if (fault->managed)
        conclude(it, CAUSE_MISSING_DLL, true, "%s needs the assembly %s%s%s, and .NET could not find it%s.",
                 it->opening, it->name, fault->version ? " in version " : "", fault->version ? fault->version : "",
                 fault->or_dependency ? ", or one that it needs" : "");
    else
        conclude(it, CAUSE_MISSING_DLL, true, "%s needs %s, and Windows %s find it%s.", it->opening, it->name,
                 it->inspection ? "will not" : "could not",
                 fault->or_dependency ? ", or a DLL that it needs in turn" : "");
    if (advise_nearby_copy(it))
        return;
    if (it->subject.is_windows && !fault->managed) {
        advise(it, NULL,
               it->subject.known.advice ? it->subject.known.advice
                                        : "The file is part of Windows, but not of every version and edition. Check "
                                          "which ones the program supports.");
        advise_repair_windows(it);
    } else if (!advise_source(it)) {
        finding_advise(it->inquiry, it->finding, NULL,
                       "Install the program's latest release again, and look for %s in your antivirus's quarantine. If "
                       "you built the "
                       "program, put the file beside it. Do not take it from a DLL download site.",
                       it->name);
    }
    if (fault->or_dependency && !fault->managed)
        advise_dependency_check(it, fault->module, "see which of its own DLLs is missing, if it is there itself");
    else if (!fault->managed)
        advise_dependency_check(it, it->fault->importer, "see whether more is missing");
}

static void explain_wrong_architecture(struct explanation *it) {
    const struct load_fault *fault = it->fault;
    if (!it->name) {
        conclude(it, CAUSE_WRONG_ARCHITECTURE, false,
                 "%s or a DLL that it needs %s built for the wrong CPU: 32-bit and 64-bit files cannot share a "
                 "process. Nothing here says which file.",
                 it->opening, fault->predicted && !it->inquiry->incident->code.known ? "may be" : "is most likely");
        if (fault->predicted)
            advise(it, NULL,
                   "Dependency Walker also says this falsely when its own build is not for the program's CPU.");
        advise_dependency_check(it, it->fault->importer, "name the one with the wrong CPU");
        advise(it, NULL,
               "Remove any DLL that was copied in by hand, beside the program or into System32 or SysWOW64, and "
               "repair both the x86 and the x64 Visual C++ Redistributable.");
        advise_loader_snaps(it);
        return;
    }
    if (fault->arch && fault->wanted_arch)
        conclude(it, CAUSE_WRONG_ARCHITECTURE, true, "%s is built for %s, but %s needs it for %s.", it->name,
                 arch_name(fault->arch), it->importer, arch_name(fault->wanted_arch));
    else
        conclude(it, CAUSE_WRONG_ARCHITECTURE, true,
                 "%s%s is most likely built for another CPU than %s: 32-bit and 64-bit files cannot share a process.",
                 it->name, fault->or_dependency ? ", or a DLL that it needs," : "", it->importer);
    advise_nearby_copy(it);
    if (it->inspection && it->inspection->is_others)
        finding_advise(
            it->inquiry, it->finding, NULL,
            "Put the %s build of %s beside the program. The copy that Windows finds may be another program's.",
            arch_name(fault->wanted_arch), it->name);
    else
        finding_advise(it->inquiry, it->finding, NULL, "Replace %s with its build for %s.", fault->module,
                       fault->wanted_arch ? arch_name(fault->wanted_arch) : "the program's CPU");
    advise_source(it);
    if (fault->managed)
        advise(it, NULL, "If you build the program, set its platform target (x86 or x64) to that of its libraries.");
    else
        advise_search(it, "Look for other copies on PATH, which may be found in place of the right one.");
    advise_dependency_check(it, it->fault->importer, "see whether others have the wrong CPU too");
}

static void explain_bad_image(struct explanation *it) {
    if (!it->name) {
        conclude(it, CAUSE_BAD_IMAGE, false, "%s or a DLL that it needs is damaged. Nothing here says which file.",
                 it->opening);
        advise(it, NULL, "Download and install the program again.");
        advise_dependency_check(it, it->fault->importer, "name the damaged one");
        advise_loader_snaps(it);
        return;
    }
    conclude(it, CAUSE_BAD_IMAGE, !load_is_api_set(it->name), "%s%s is not a valid Windows program file: %s.", it->name,
             it->inspection && !ascii_equal(it->importer, it->name)
                 ? arena_printf(it->inquiry->arena, ", which %s needs,", it->importer)
                 : "",
             it->inspection ? it->inspection->damage : "it is damaged, cut short, or something else under that name");
    advise_unhiding(it);
    if (!advise_source(it) && it->subject.is_windows)
        advise_repair_windows(it);
    finding_advise(it->inquiry, it->finding, NULL, "Reinstall whatever %s came with, from a fresh download.",
                   it->fault->module);
    advise(it, "chkdsk /scan", "If other files go bad too, check the disk.");
}

static void explain_missing_export(struct explanation *it) {
    const char *symbol = it->fault->symbol ? it->fault->symbol : "a function";
    if (it->name && (it->subject.is_windows || (!it->inspection && load_is_api_set(it->name)))) {
        conclude(it, CAUSE_MISSING_EXPORT, false,
                 "%s was most likely built for a newer Windows: it needs %s, which this system's %s does not have.",
                 it->opening, symbol, it->name);
        advise(it, NULL, "Use a release of the program that supports this Windows, or update Windows.");
        finding_advise(it->inquiry, it->finding, NULL,
                       "Do not download or replace %s: it belongs to this version of Windows. If there is a copy "
                       "beside the program, remove that.",
                       it->name);
        return;
    }
    if (it->name) {
        conclude(it, CAUSE_MISSING_EXPORT, true,
                 "%s needs %s from %s, but the copy that Windows %s does not have it. That copy is of another "
                 "version.",
                 it->opening, symbol, it->name, it->inspection ? "finds" : "found");
        advise_unhiding(it);
        advise_source(it);
        advise_search(it, "Look for an old copy of the DLL beside the program and on PATH. The first one found wins.");
    } else {
        conclude(it, CAUSE_MISSING_EXPORT, false,
                 "%s needs %s, and the DLL that should provide it does not. That DLL is of another version, or Windows "
                 "is too old; nothing here names it.",
                 it->opening, symbol);
    }
    advise(it, NULL,
           "Install the program's latest release into an empty folder, so that all its files are of one release.");
    advise_dependency_check(it, it->fault->importer, "see which copy of each is used");
    if (!it->name)
        advise_loader_snaps(it);
}

static void explain_init_failed(struct explanation *it) {
    if (it->name && !it->subject.is_windows && !load_is_api_set(it->name)) {
        conclude(it, CAUSE_DLL_INIT_FAILED, true, "%s%s was found, but its start-up code (DllMain) failed.", it->name,
                 it->fault->or_dependency ? ", or a DLL that it needs," : "");
        if (!advise_source(it))
            finding_advise(it->inquiry, it->finding, NULL, "Update or reinstall whatever %s came with.", it->name);
        advise(it,
               arena_printf(it->inquiry->arena, "windbg -xe \"ld:%s\" \"%s\"", command_text(it->name, "NAME.dll"),
                            program_name(it)),
               "To see why, stop in a debugger when the DLL loads, and watch for exceptions as it starts.");
        return;
    }
    if (it->name)
        conclude(it, CAUSE_DLL_INIT_FAILED, false,
                 "%s could not start, because Windows' own %s failed to initialise. That DLL is seldom at fault: "
                 "something about the process or its session is.",
                 it->opening, it->name);
    else
        conclude(it, CAUSE_DLL_INIT_FAILED, false,
                 "%s could not load, because the start-up code (DllMain) of a DLL failed. Nothing here names the DLL.",
                 it->opening);
    if (!it->name && it->inquiry->incident->watch.ending == WATCH_NONE)
        advise(it, arena_printf(it->inquiry->arena, "inquest run -- \"%s\"", program_name(it)),
               "Start it under inquest on that machine, which looks for the DLL that fails.");
    advise(it, NULL,
           "Try without software that puts itself into other programs (antivirus, overlays, sandboxes), and without "
           "compatibility settings.");
    advise(it, NULL,
           "If a service or scheduled task starts the program, or it fails only after many starts, the session may "
           "be out of desktop heap: look for processes that pile up.");
    advise_loader_snaps(it);
}

static void explain_side_by_side(struct explanation *it) {
    const struct load_fault *fault = it->fault;
    const char *version = fault->version ? arena_printf(it->inquiry->arena, " %s", fault->version) : "";
    const char *cpu = fault->wanted_arch ? arch_name(fault->wanted_arch) : "the program's CPU";
    bool is_visual_cpp = ascii_matches(it->name, "Microsoft.VC*");
    if (!it->name) {
        conclude(it, CAUSE_SIDE_BY_SIDE, false,
                 "%s cannot load, because its manifest is wrong, or asks for a side-by-side assembly that is not "
                 "installed.",
                 it->opening);
        advise(it, "wevtutil qe Application /q:\"*[System[Provider[@Name='SideBySide']]]\" /c:3 /rd:true /f:xml",
               "Windows logs the details. Give inquest the output of this command.");
    } else if (is_visual_cpp && ascii_find(it->name, ".Debug")) {
        conclude(it, CAUSE_SIDE_BY_SIDE, true,
                 "%s is a debug build: its manifest asks for %s%s, which comes only with Visual Studio.", it->opening,
                 it->name, version);
        it->subject.known.traits |= TRAIT_DEBUG_RUNTIME;
        advise_source(it);
    } else {
        conclude(it, CAUSE_SIDE_BY_SIDE, !ascii_starts_with(it->name, "Microsoft.Windows."),
                 "%s cannot load: its manifest asks for the side-by-side assembly %s%s, which is not there for %s.",
                 it->opening, it->name, version, cpu);
        if (!is_visual_cpp || !advise_source(it))
            advise(it, NULL, "Reinstall the program: such an assembly is usually a folder or DLL that comes with it.");
    }
    if (!it->inspection)
        advise(it, "sxstrace trace -logfile:sxs.etl && sxstrace parse -logfile:sxs.etl -outfile:sxs.txt",
               "For every place that Windows looked, start the program while this trace runs as administrator.");
}

static void explain_framework(struct explanation *it) {
    const struct load_fault *fault = it->fault;
    if (fault->problem == LOAD_MIXED_FRAMEWORK) {
        conclude(it, CAUSE_MIXED_FRAMEWORK, false,
                 "%s loads an assembly that was built for an older .NET runtime than the one it runs on.", it->opening);
        advise(it, NULL,
               "Use a build of that assembly for the program's runtime, or set "
               "useLegacyV2RuntimeActivationPolicy=\"true\" on <startup> in the program's .config file.");
        return;
    }
    const char *framework = it->name ? it->name : ".NET";
    if (fault->version)
        conclude(it, CAUSE_OUTDATED_RUNTIME, false, "%s needs %s %s, which is not installed.", it->opening, framework,
                 fault->version);
    else
        conclude(it, CAUSE_OUTDATED_RUNTIME, false, "%s needs a newer version of %s than is installed.", it->opening,
                 framework);
    if (ascii_find(framework, "Compact"))
        advise(it, "inquest cab FOLDER", "Install that version from the cabinet that fits the device. This picks it:");
    else
        finding_advise(it->inquiry, it->finding, ascii_find(framework, "Framework") ? NULL : "dotnet --list-runtimes",
                       "Install that version of %s, for %s.", framework,
                       fault->wanted_arch ? arch_name(fault->wanted_arch) : "the program's CPU");
    advise(it, NULL,
           "If you build the program, see in ILSpy or ildasm which versions it refers to: one stray reference to a "
           "newer library is enough.");
    advise_dependency_check(it, fault->importer, "see which versions it asks for");
}

static enum caveat caveat_of(const struct explanation *it) {
    const struct load_fault *fault = it->fault;
    if (it->inspection)
        return CAVEAT_NONE;
    bool agrees = load_problem_of_status(it->inquiry->incident->code.value) == fault->problem;
    if (fault->predicted && !agrees)
        return it->name ? CAVEAT_PREDICTED : CAVEAT_UNEXPLAINED;
    return it->name && !fault->or_dependency ? CAVEAT_NONE : CAVEAT_FILE_UNSURE;
}

static struct finding *explain(struct inquiry *inquiry, const struct load_fault *fault,
                               const struct load_inspection *inspection, enum rank rank) {
    static void (*const explainers[])(struct explanation *) = {
        [LOAD_MISSING] = explain_missing,         [LOAD_WRONG_ARCHITECTURE] = explain_wrong_architecture,
        [LOAD_BAD_IMAGE] = explain_bad_image,     [LOAD_MISSING_EXPORT] = explain_missing_export,
        [LOAD_INIT_FAILED] = explain_init_failed, [LOAD_SIDE_BY_SIDE] = explain_side_by_side,
        [LOAD_OLD_FRAMEWORK] = explain_framework, [LOAD_MIXED_FRAMEWORK] = explain_framework,
    };
    const char *importer = fault->importer ? path_name(fault->importer) : inquiry->incident->process;
    struct explanation it = {.inquiry = inquiry,
                             .fault = fault,
                             .inspection = inspection,
                             .subject = load_subject_of(inquiry, fault->module),
                             .importer = importer ? importer : "the program",
                             .opening = importer ? importer : "The program"};
    it.name = it.subject.module ? it.subject.module->name : NULL;
    if (inspection && fault->problem != LOAD_MISSING)
        it.subject.is_windows = inspection->is_windows;
    explainers[fault->problem](&it);
    if (rank == RANK_REMARK)
        it.finding->severity = SEVERITY_WARNING;
    else
        finding_propose(it.finding, rank, it.cause, it.blames && !load_is_api_set(it.name) ? it.subject.module : NULL,
                        caveat_of(&it));
    return it.finding;
}

struct finding *load_explain(struct inquiry *inquiry, const struct load_fault *fault, enum rank rank) {
    return explain(inquiry, fault, NULL, rank);
}

struct finding *load_explain_inspected(struct inquiry *inquiry, const struct load_fault *fault,
                                       const struct load_inspection *inspection) {
    return explain(inquiry, fault, inspection, RANK_ROOT);
}
