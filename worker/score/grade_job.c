// Prepares several records at once, and grades the answers to each.
#include "common/memory.h"
#include "common/path.h"
#include "compiler/traits/traits.h"
#include "proto/score.h"
#include "runner/runner.h"
#include "worker/jobs/mischief.h"
#include "worker/rewrite/technique.h"
#include "worker/score/jobs.h"
#include "worker/score/python_answer.h"

#include <stdlib.h>

// Kept between jobs. They come in order of their Warp versions, so one runner at a time will do.
typedef struct {
    const Target *target;
    Compiler *compiler;
    Runner *runner;
    Path headers;
    Path scratch;
} State;

typedef struct {
    const Reference *reference; // NULL if the record cannot be launched
    Error obstacle;             // and why
    const Technique *technique; // that the answers must show, or NULL
    uint64_t answer_count;
    MessageReader answers;
} Question;

typedef struct {
    TaskText answers;
    bool is_of_rewrites;
    Arena arena;
    Question questions[SCORE_MAX_RECORDS];
    size_t question_count;
    Reference references[SCORE_MAX_RECORDS];
    size_t reference_count;
} Paper;

static void close_tools(State *state) {
    if (state->runner) {
        runner_close(state->runner);
    }
    compiler_destroy(state->compiler);
    *state = (State){0};
}

static bool open_tools(State *state, const GradeSpec *spec, Error *error) {
    const Target *target = target_find(path_format("%.*s", STR_ARGS(spec->warp_version)).text);
    if (!target) {
        return error_set(error, "this worker does not know that Warp version");
    }
    if (state->runner && state->target == target) {
        return true;
    }
    close_tools(state);
    state->target = target;
    state->compiler = compiler_create(target);
    compiler_use_installed_warp(state->compiler);
    state->headers = path_format("%.*s", STR_ARGS(spec->warp_headers));
    state->scratch = path_format("%.*s", STR_ARGS(spec->scratch));
    state->runner = runner_open(&(RunnerSettings){.target = target,
                                                  .warp_headers = state->headers.text,
                                                  .scratch = state->scratch.text,
                                                  .seconds = spec->seconds,
                                                  .unconfined = spec->unconfined,
                                                  .gpu = spec->gpu},
                                error);
    return state->runner != NULL;
}

// A record whose own code fails the check is no task.
static bool find_technique(Compiler *compiler, const ScoreRecord *record, Question *question) {
    question->technique = technique_of_label(record->technique);
    Buffer code = {0};
    Grade unused;
    bool is_shown =
        question->technique &&
        python_answer_compile(compiler, record->source, DEVICE_CUDA, &code, &unused) &&
        technique_check(question->technique, traits_of_kernel(compiler), &question->obstacle);
    buffer_free(&code);
    return is_shown ||
           error_set(&question->obstacle, "the record has no technique that farm can check");
}

static void read_question(Paper *paper, const State *state, MessageReader *request) {
    Question *question = &paper->questions[paper->question_count++];
    ScoreRecord record = score_record_decode(request);
    question->answer_count = message_take_number(request);
    question->answers = *request;
    for (uint64_t i = 0; i < question->answer_count && !request->failed; i++) {
        message_take_bytes(request);
    }
    const Launch *launch = launch_of_record(&paper->arena, state->compiler, record.source,
                                            record.launch, &question->obstacle);
    if (launch && paper->answers == TASK_TEXT_PYTHON && launch_is_program(launch)) {
        error_set(&question->obstacle,
                  "the answer's function would have to be run, and farm runs only kernels");
    } else if (launch &&
               (!paper->is_of_rewrites || find_technique(state->compiler, &record, question))) {
        paper->references[paper->reference_count] = (Reference){
            .launch = launch,
            .seed = record.key,
            .purpose = paper->answers == TASK_TEXT_BACKWARD ? RUNNER_BACKWARD
                       : paper->answers == TASK_TEXT_PLAIN  ? RUNNER_PLAIN
                                                            : RUNNER_FORWARD,
            .device = record.is_cpu ? DEVICE_CPU : DEVICE_CUDA,
            .support = arena_copy(&paper->arena, record.support),
            .forward = arena_copy(&paper->arena, record.forward),
            .backward = arena_copy(&paper->arena, record.backward),
        };
        question->reference = &paper->references[paper->reference_count++];
    }
}

// Without the technique, an answer is at best `wrong`. The reason then begins with that fault.
static void require_technique(const Technique *technique, KernelTraits traits, Grade *grade) {
    Error fault;
    if (technique_check(technique, traits, &fault)) {
        return;
    }
    if (grade->verdict == VERDICT_CORRECT) {
        grade_set(grade, VERDICT_WRONG, "the results are right, but %s", fault.message);
    } else {
        grade_set(grade, grade->verdict, "%s; also, %s", fault.message, grade->reason);
    }
}

static bool run_python(const State *state, const Question *question, Str answer, Grade *grade,
                       Error *error) {
    const Reference *reference = question->reference;
    Buffer code = {0};
    bool is_graded = true;
    if (python_answer_compile(state->compiler, answer, reference->device, &code, grade)) {
        is_graded = runner_grade(state->runner, reference, buffer_text(&code), grade, error);
        if (is_graded && question->technique) {
            require_technique(question->technique, traits_of_kernel(state->compiler), grade);
        }
    }
    buffer_free(&code);
    return is_graded;
}

static bool run_cpp(const State *state, const Question *question, Str answer, Grade *grade,
                    Error *error) {
    Buffer padded = {0};
    buffer_append(&padded, answer);
    bool is_graded =
        runner_grade(state->runner, question->reference, buffer_text(&padded), grade, error);
    buffer_free(&padded);
    return is_graded;
}

static bool grade_code(const State *state, const Paper *paper, const Question *question, Str code,
                       Grade *grade, Error *error) {
    Str obstacle = question->reference ? question->reference->ungradable
                                       : str_from(question->obstacle.message);
    if (!question->reference || obstacle.length > 0) {
        grade_set(grade, VERDICT_UNGRADABLE, "%.*s", STR_ARGS(obstacle));
    } else if (code.length == 0) {
        grade_set(grade, VERDICT_NO_CODE, "the completion holds no kernel");
    } else if (code.length > SCORE_MAX_CODE_BYTES) {
        grade_set(grade, VERDICT_DOES_NOT_COMPILE, "the code is longer than %d MiB",
                  SCORE_MAX_CODE_BYTES >> 20);
    } else {
        return (paper->answers == TASK_TEXT_PYTHON ? run_python : run_cpp)(state, question, code,
                                                                           grade, error);
    }
    return true;
}

static bool grade_paper(Job *job, Paper *paper, Error *error) {
    State *state = job->state;
    if (paper->reference_count > 0 &&
        !runner_prepare(state->runner, &paper->arena, paper->references, paper->reference_count,
                        error)) {
        return false;
    }
    uint64_t graded = 0;
    for (size_t i = 0; i < paper->question_count; i++) {
        Question *question = &paper->questions[i];
        for (uint64_t k = 0; k < question->answer_count; k++) {
            job_pulse(job, graded);
            mischief_at_record(graded++);
            Grade grade = {0};
            if (!grade_code(state, paper, question, message_take_bytes(&question->answers), &grade,
                            error)) {
                return false;
            }
            message_put_number(&job->result, grade.verdict);
            message_put_bytes(&job->result, str_from(grade.reason));
        }
    }
    return true;
}

static bool run(Job *job, MessageReader *request, Error *error) {
    job->state = job->state ? job->state : memory_allocate(1, sizeof(State));
    GradeSpec spec = grade_spec_decode(request);
    if (!open_tools(job->state, &spec, error)) {
        return false;
    }
    Paper paper = {.answers = task_answer(spec.task), .is_of_rewrites = spec.task == TASK_REWRITE};
    while (!request->failed && request->rest.length > 0 &&
           paper.question_count < SCORE_MAX_RECORDS) {
        read_question(&paper, job->state, request);
    }
    bool is_graded = message_finished(request)
                         ? grade_paper(job, &paper, error)
                         : error_set(error, "the request to grade answers is malformed");
    arena_free(&paper.arena);
    return is_graded;
}

static void release(void *state) {
    close_tools(state);
    free(state);
}

const JobType GRADE_JOB_TYPE = {GRADE_JOB, run, release};
