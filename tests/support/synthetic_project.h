#pragma once

#include "actions/demo/demo.h"
#include "actions/import/import.h"
#include "actions/train/train_request.h"

namespace kinelens::testing {

inline ImportResult importPaths(const Project& project, const QStringList& paths, const QString& pattern = {}) {
    JobContext job;
    return importFiles(project, findFiles({.paths = paths, .pattern = pattern}, job), job);
}

/// 96 synthetic clips: 8 classes by 12 subjects, of whom the last 4 are the test subjects.
inline QString writeSmallDataset(const QString& folder) {
    JobContext job;
    writeSyntheticRecordings(folder, 12, 1, job);
    return folder;
}

/// Settings under which an epoch of those clips takes a few hundredths of a second.
inline QMap<QString, QString> tinySettings(int epochs) {
    return {{u"widths"_s, u"8,16"_s},
            {u"strides"_s, u"1,2"_s},
            {u"frames"_s, u"8"_s},
            {u"batch"_s, u"16"_s},
            {u"rate"_s, u"0.02"_s},
            {u"rotate"_s, u"5"_s},
            {u"tilt"_s, u"0"_s},
            {u"jitter"_s, u"0"_s},
            {u"stretch"_s, u"0.1"_s},
            {u"warp"_s, u"0"_s},
            {u"smoothing"_s, u"0.1"_s},
            {u"test_samplings"_s, u"1"_s},
            {u"epochs"_s, QString::number(epochs)}};
}

} // namespace kinelens::testing
