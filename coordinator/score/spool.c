#include "coordinator/score/spool.h"

#include "common/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

bool spool_open(Spool *spool, const char *folder, Error *error) {
    Path path = path_join(folder, "spool-XXXXXX");
    int descriptor = mkostemp(path.text, O_CLOEXEC);
    if (descriptor < 0) {
        return error_from_errno(error, "cannot make a temporary file in %s", folder);
    }
    unlink(path.text);
    *spool = (Spool){folder, descriptor, 0};
    return true;
}

void spool_close(Spool *spool) {
    if (spool->folder) {
        close(spool->descriptor);
    }
}

bool spool_put(Spool *spool, Str text, Spooled *place, Error *error) {
    *place = (Spooled){spool->length, text.length};
    spool->length += text.length;
    return file_write_all(spool->descriptor, text) ||
           error_from_errno(error, "cannot write a temporary file in %s ($TMPDIR chooses where)",
                            spool->folder);
}

bool spool_get(const Spool *spool, Spooled place, Buffer *out, Error *error) {
    size_t length = place.length;
    if (pread(spool->descriptor, buffer_reserve(out, length), length, (off_t)place.offset) !=
        (ssize_t)length) {
        return error_from_errno(error, "cannot read a temporary file in %s", spool->folder);
    }
    out->length += length;
    return true;
}
