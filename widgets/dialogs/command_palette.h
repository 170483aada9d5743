#pragma once

#include "widgets/common/commands.h"

#include <QDialog>
#include <QPointer>

class QLineEdit;
class QTreeWidget;

namespace kinelens {

/// Lists every command with its keys. Typing narrows the list, and Enter runs the chosen one.
class CommandPalette : public QDialog {
    Q_OBJECT

public:
    CommandPalette(const Commands& commands, QWidget* parent);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void narrow();
    void runChosen();

    QLineEdit* search_;
    QTreeWidget* list_;
    QList<QPointer<QAction>> actions_;
};

} // namespace kinelens
