// One row for each command, in the order of the help. The first runs when none is named.
X(VALIDATE_COMMAND)
X(ANALYZE_COMMAND)
X(EXPORT_COMMAND)
X(CATEGORIES_COMMAND)
X(SAMPLE_COMMAND)
X(COMPILE_COMMAND)
X(WORKER_COMMAND)
X(HELP_COMMAND)
