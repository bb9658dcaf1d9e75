#include "coordinator/dataset/card.h"

#include "common/human.h"
#include "common/memory.h"
#include "common/version.h"
#include "compiler/plain/header.h"
#include "coordinator/dataset/layout.h"

#include <ctype.h>
#include <inttypes.h>

typedef struct {
    const char *key;
    Devices absent_with;
    bool is_backward;
    const char *meaning;
} CodeField;

static const CodeField CODE_FIELDS[] = {
    {"cuda_forward", DEVICES_CPU, false, "The CUDA kernel"},
    {"cuda_support", DEVICES_CPU, false,
     "The CUDA structs and functions that it uses; may be empty"},
    {"cuda_backward", DEVICES_CPU, true, "The CUDA kernel's adjoint, which computes gradients"},
    {"cpp_forward", DEVICES_CUDA, false, "The CPU kernel, in C++"},
    {"cpp_support", DEVICES_CUDA, false,
     "The C++ structs and functions that it uses; may be empty"},
    {"cpp_backward", DEVICES_CUDA, true, "The CPU kernel's adjoint, which computes gradients"},
};

typedef struct {
    const char *key;
    const char *type;
    bool (*is_in)(const Settings *settings); // NULL for every dataset
} MetadataField;

static const MetadataField METADATA_FIELDS[] = {
    {"kernel_name", "string", NULL},
    {"category", "string", NULL},
    {"description", "string", NULL},
    {"device", "string", NULL},
    {"seed", "int64", NULL},
    {"index", "int64", NULL},
    {"shape", "string", NULL},
    {"warp_version", "string", NULL},
    {"algorithm", "string", settings_state_launch},
    {"specification", "string", settings_state_launch},
    {"contract", "string", settings_state_launch},
    {"launch", "string", settings_state_launch},
    {"group", "string", settings_are_of_variants},
    {"technique", "string", settings_are_of_variants},
    {"source", "string", settings_are_of_harvest},
    {"license", "string", settings_are_of_harvest},
};

// Hugging Face's classes: the first has fewer than 1,000 records, and each next ten times as many.
static const char *const SIZE_CLASSES[] = {"n<1K",     "1K<n<10K",   "10K<n<100K", "100K<n<1M",
                                           "1M<n<10M", "10M<n<100M", "100M<n<1B",  "1B<n<10B"};

static const char *const LANGUAGES[] = {
    [DEVICES_CUDA] = "CUDA C++", [DEVICES_CPU] = "CPU C++", [DEVICES_BOTH] = "CUDA and CPU C++"};

static bool has_field(const Settings *settings, const CodeField *field) {
    return settings->devices != field->absent_with && (settings->backward || !field->is_backward);
}

static bool has_metadata(const Settings *settings, const MetadataField *field) {
    return !field->is_in || field->is_in(settings);
}

static const char *size_class(uint64_t records) {
    size_t rank = 0;
    for (records /= 1000; records > 0 && rank + 1 < COUNT_OF(SIZE_CLASSES); records /= 10) {
        rank++;
    }
    return SIZE_CLASSES[rank];
}

// The header

// The loader keys its cache on the folder's name and this section. The digest in the description
// keeps it from handing back the rows of a shorter dataset, or of another of the same name.
static void append_configs(const Tally *tally, Buffer *out) {
    buffer_printf(out,
                  "configs:\n"
                  "- config_name: default\n"
                  "  description: content digest x%016" PRIx64 "\n"
                  "  data_files:\n",
                  tally_total(tally).digest);
    for (Split split = 0; split < SPLIT_COUNT; split++) {
        if (tally->splits[split].records > 0) {
            buffer_printf(out, "  - split: %s\n    path: %s\n", SPLIT_NAMES[split],
                          layout_split_file("batch_*", split).text);
        }
    }
}

// With these the loader guesses no types, and refuses a copy that lacks rows.
static void append_dataset_info(const Stats *stats, Buffer *out) {
    BUFFER_LITERAL(out, "dataset_info:\n  features:\n  - name: python_source\n    dtype: string\n");
    for (size_t i = 0; i < COUNT_OF(CODE_FIELDS); i++) {
        if (has_field(&stats->plan.settings, &CODE_FIELDS[i])) {
            buffer_printf(out, "  - name: %s\n    dtype: string\n", CODE_FIELDS[i].key);
        }
    }
    if (stats->plan.settings.plain) {
        BUFFER_LITERAL(out, "  - name: plain_code\n    dtype: string\n");
    }
    BUFFER_LITERAL(out, "  - name: metadata\n    struct:\n");
    for (size_t i = 0; i < COUNT_OF(METADATA_FIELDS); i++) {
        if (has_metadata(&stats->plan.settings, &METADATA_FIELDS[i])) {
            buffer_printf(out, "    - name: %s\n      dtype: %s\n", METADATA_FIELDS[i].key,
                          METADATA_FIELDS[i].type);
        }
    }
    BUFFER_LITERAL(out, "  splits:\n");
    for (Split split = 0; split < SPLIT_COUNT; split++) {
        SplitTally tally = stats->tally.splits[split];
        if (tally.records > 0) {
            buffer_printf(
                out, "  - name: %s\n    num_bytes: %" PRIu64 "\n    num_examples: %" PRIu64 "\n",
                SPLIT_NAMES[split], tally.text_bytes, tally.records);
        }
    }
}

// The Hub takes only single identifiers, in lower case.
static void append_license_key(const char *license, Buffer *out) {
    BUFFER_LITERAL(out, "license: ");
    for (const char *next = strpbrk(license, " ():") ? "other" : license; *next; next++) {
        buffer_append_char(out, (char)tolower((unsigned char)*next));
    }
    buffer_append_char(out, '\n');
}

static void append_header(const Stats *stats, Buffer *out) {
    bool is_harvest = settings_are_of_harvest(&stats->plan.settings);
    Devices devices = stats->plan.settings.devices;
    buffer_printf(out,
                  "---\n"
                  "pretty_name: Warp Python kernels and their %s\n"
                  "language: [code]\n"
                  "task_categories: [text-generation]\n"
                  "tags: [code, %s%snvidia-warp]\n"
                  "size_categories: [%s]\n",
                  LANGUAGES[devices], devices == DEVICES_CPU ? "" : "cuda, ",
                  is_harvest ? "" : "synthetic, ", size_class(tally_total(&stats->tally).records));
    if (stats->plan.settings.license[0]) {
        append_license_key(stats->plan.settings.license, out);
    }
    append_configs(&stats->tally, out);
    append_dataset_info(stats, out);
    BUFFER_LITERAL(out, "---\n");
}

// The page

static void append_introduction(const Stats *stats, Buffer *out) {
    const Settings *settings = &stats->plan.settings;
    uint64_t records = tally_total(&stats->tally).records;
    buffer_printf(out,
                  "\n# Warp Python kernels and their %s\n\n"
                  "%s %s %s of an NVIDIA Warp kernel and the code that Warp %s generates\n"
                  "for it, made by farm " FARM_VERSION ".\n\n"
                  "```python\n"
                  "from datasets import load_dataset\n\n"
                  "pairs = load_dataset(\"path/to/this/folder\")\n"
                  "```\n",
                  LANGUAGES[settings->devices], human_count(records).text,
                  settings_are_of_harvest(settings) ? "harvested" : "synthetic",
                  human_plural(records, "pair", "pairs"), settings->warp_version);
}

static void append_fields(const Settings *settings, Buffer *out) {
    BUFFER_LITERAL(out,
                   "\n## Fields\n\n| Key | Value |\n|---|---|\n"
                   "| `python_source` | One kernel, after the constants, structs and functions "
                   "that it uses. It follows `import warp as wp` |\n");
    for (size_t i = 0; i < COUNT_OF(CODE_FIELDS); i++) {
        if (has_field(settings, &CODE_FIELDS[i])) {
            buffer_printf(out, "| `%s` | %s |\n", CODE_FIELDS[i].key, CODE_FIELDS[i].meaning);
        }
    }
    if (settings->plain) {
        BUFFER_LITERAL(
            out,
            "| `plain_code` | The kernel in [plain CUDA](#plain-cuda), with a launcher; may be empty |\n");
    }
    BUFFER_LITERAL(out, "| `metadata` | ");
    for (size_t i = 0; i < COUNT_OF(METADATA_FIELDS); i++) {
        if (has_metadata(settings, &METADATA_FIELDS[i])) {
            buffer_printf(out, "%s`%s`", i > 0 ? ", " : "", METADATA_FIELDS[i].key);
        }
    }
    BUFFER_LITERAL(out,
                   " |\n\n`shape` is a fingerprint of the syntax tree without names, literal "
                   "values and comments.\nIt decides the split, so no shape is in two splits.\n");
}

static void append_license(const Settings *settings, Buffer *out) {
    BUFFER_LITERAL(out,
                   "\n## Licence\n\nThe kernels come from other projects. `source` is the file "
                   "and line of each, and `license` is ");
    if (strcmp(settings->license, SETTINGS_UNKNOWN_LICENSE) == 0) {
        BUFFER_LITERAL(out, "`" SETTINGS_UNKNOWN_LICENSE "`,\nsince none was stated.\n");
    } else {
        buffer_printf(out, "`%s`,\nas stated by whoever made the dataset.\n", settings->license);
    }
}

static void append_counts(const Stats *stats, Buffer *out) {
    BUFFER_LITERAL(out, "\n## Counts\n\n| Split | Pairs | Text |\n|---|--:|--:|\n");
    for (Split split = 0; split < SPLIT_COUNT; split++) {
        SplitTally tally = stats->tally.splits[split];
        if (tally.records > 0) {
            buffer_printf(out, "| %s | %s | %s |\n", SPLIT_NAMES[split],
                          human_count(tally.records).text, human_bytes(tally.text_bytes).text);
        }
    }
    BUFFER_LITERAL(out, "\n| Category | Weight | Pairs |\n|---|--:|--:|\n");
    const CategoryMix *mix = &stats->plan.settings.categories;
    for (size_t i = 0; i < mix->count; i++) {
        buffer_printf(out, "| %s | %" PRIu32 " | %s |\n", mix->items[i].name, mix->items[i].weight,
                      human_count(stats->tally.categories[i]).text);
    }
}

static void append_settings(const Stats *stats, Buffer *out) {
    const Settings *settings = &stats->plan.settings;
    bool is_harvest = settings_are_of_harvest(settings);
    buffer_printf(out,
                  "\n## Settings\n\n| Setting | Value |\n|---|---|\n"
                  "| Warp version | %s |\n"
                  "| Generator version | %" PRIu32 " |\n"
                  "| Format version | %d |\n"
                  "| Device | %s |\n"
                  "| Backward kernels | %s |\n",
                  settings->warp_version, settings->generator_version, DATASET_FORMAT_VERSION,
                  DEVICES_NAMES[settings->devices], settings->backward ? "yes" : "no");
    if (!is_harvest) {
        buffer_printf(out, "| Seed | %" PRIu32 " |\n| Kernel size | %s |\n", settings->seed,
                      KERNEL_SIZE_NAMES[settings->size]);
    }
    BUFFER_LITERAL(out, "| Train/validation/test | ");
    plan_append_shares(settings, out);
    buffer_printf(out,
                  " |\n\nWith %s, this command makes the same records on any machine:\n\n```sh\n",
                  is_harvest ? "this release, the same sources and the same `--define`s"
                  : settings->grammar_digest ? "this generator version and the same grammar files"
                                             : "this generator version");
    plan_append_command(&stats->plan, out);
    BUFFER_LITERAL(out,
                   " -o copy\n```\n\n`farm validate` checks the files, and `farm verify` compares "
                   "the code with real Warp's.\n");
}

// The header goes with the data, so that the answers compile wherever the data is copied.
static void append_plain(const Stats *stats, Buffer *out) {
    uint64_t records = tally_total(&stats->tally).records;
    buffer_printf(
        out,
        "\n## Plain CUDA\n\n"
        "`plain_code` compiles with `nvcc -c`, without Warp. %s of the %s records have it;\n"
        "it is empty where farm cannot promise Warp's results. Some of it includes\n"
        "`" PLAIN_HEADER_NAME "`, which `farm compile --plain-header` prints too.\n\n"
        "<details><summary>" PLAIN_HEADER_NAME "</summary>\n\n```cpp\n%s```\n\n</details>\n",
        human_count(stats->tally.plain).text, human_count(records).text, PLAIN_HEADER);
}

void card_render(const Stats *stats, Buffer *out) {
    append_header(stats, out);
    append_introduction(stats, out);
    append_fields(&stats->plan.settings, out);
    append_counts(stats, out);
    append_settings(stats, out);
    if (stats->plan.settings.plain) {
        append_plain(stats, out);
    }
    if (settings_are_of_harvest(&stats->plan.settings)) {
        append_license(&stats->plan.settings, out);
    }
}
