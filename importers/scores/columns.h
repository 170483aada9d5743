#pragma once

#include "core/base/array.h"
#include "core/text.h"

#include <QMap>
#include <QStringList>

#include <variant>

namespace kinelens {

/// What a file of scores or labels holds, whatever its container: named arrays and lists of text.
struct FileColumns {
    QString format;
    QMap<QString, std::variant<Array, QStringList>> byName;
    QMap<QString, QStringList> attributes;

    /// The first of these names that the file has as that type, or null. The names are parted by spaces.
    template <typename Type>
    const Type* find(const QString& names) const {
        for (const QString& name : names.split(u' '))
            if (const auto found = byName.constFind(name); found != byName.cend())
                if (const Type* column = std::get_if<Type>(&*found)) return column;
        return nullptr;
    }
};

/// The name that an array gets when its file gives it none.
inline const QString unnamedColumn = u"arr_0"_s;
inline const QString nameColumns =
    u"names name clips clip clip_id ids id frame_dir filename file video video_id sample_name sample path"_s;
inline const QString labelColumns =
    u"labels label gt_label gt_labels true_label class target targets y_test y_true y"_s;

inline const QString scoreColumns =
    u"logits scores score pred_score pred_scores probabilities probs y_score y_prob outputs predictions preds arr_0"_s;

/// Whether an array of this name says something of the clips. Any other is left unread.
bool isWanted(const QString& name);
/// NumPy's strings of one width. `type` is its code, such as "<U7".
QStringList fixedStrings(QByteArrayView bytes, const QString& type, qint64 count);

/// A pickle, .npy, .npz, HDF5 or PyTorch file. None if it is in none of those.
std::optional<FileColumns> readContainer(const QString& path);

FileColumns readPickleColumns(const QString& path);

} // namespace kinelens
