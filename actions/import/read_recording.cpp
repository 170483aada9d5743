#include "actions/import/import.h"
#include "actions/import/list_recordings.h"

namespace kinelens {

ReadFile readRecording(const QString& path, const ReadOptions& options, const QString& clip,
                       const ReadContext& context) {
    JobContext job;
    FoundFiles found = findFiles({.paths = {path}, .options = options}, job);
    if (found.files.isEmpty()) found.files = found.sheets;
    if (found.files.isEmpty())
        fail(path + u": "_s +
             found.problems.value(0, {.text = u"It is on its data set's list of faulty clips."_s}).text);
    ReadFile read;
    for (const FoundFile& file : found.files)
        read.clips << file.name;
    const qsizetype index = clip.isEmpty() ? 0 : read.clips.indexOf(clip);
    if (index < 0) refuse(u"%1 has no clip %2. It has %3."_s.arg(path, inQuotes(clip), someOf(read.clips, 20)));
    const FoundFile& file = found.files[index];
    auto recording = attempt([&] { return file.read(context); });
    if (!recording && recording.error().cancelled) throw Cancelled();
    if (!recording) fail((found.files.size() == 1 ? path : file.path) + u": "_s + recording.error().message);
    read.format = file.importer->name;
    read.clip = file.name;
    read.recording = std::move(*recording);
    read.recording.notes << found.notes;
    if (!read.recording.judged.isEmpty()) read.recording.notes << describeJudgements(read.recording.judged);
    if (clip.isEmpty() && read.clips.size() > 1)
        read.recording.notes << u"This is the first of %1: %2."_s.arg(counted(read.clips.size(), u"clip"_s),
                                                                      someOf(read.clips));
    return read;
}

} // namespace kinelens
