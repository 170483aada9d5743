#pragma once

#include "actions/annotations/align.h"
#include "widgets/annotate/edit_dialog.h"

class QComboBox;
class QDoubleSpinBox;

namespace kinelens {

/// Moves a stream of the clip in view against its first, while the views and the activity curves follow.
class AlignDialog : public EditDialog {
public:
    AlignDialog(Editor& editor, QWidget* parent);

private:
    const StreamInfo* chosenStream() const;
    void listStreams();
    void showOffset();
    void place(const QString& clipId, const StreamInfo& placed);
    void find(AlignBy by);

    QComboBox* stream_;
    QDoubleSpinBox* offset_;
};

} // namespace kinelens
