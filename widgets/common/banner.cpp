#include "widgets/common/banner.h"

#include "core/text.h"
#include "viz/colours.h"
#include "widgets/common/icons.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

#include <QBoxLayout>
#include <QDialog>
#include <QPainter>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QToolButton>

namespace kinelens {

Banner::Banner(QWidget* parent)
    : QFrame(parent), text_(plainLabel({}, Wrap::Yes)), detailsButton_(new QPushButton(u"Details…"_s)) {
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* close = new QToolButton;
    close->setIcon(themedIcon(u"close"_s));
    close->setToolTip(u"Dismiss"_s);
    close->setAutoRaise(true);
    connect(close, &QToolButton::clicked, this, &QWidget::hide);
    connect(detailsButton_, &QPushButton::clicked, this, &Banner::showDetails);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 3, 4, 3);
    layout->addWidget(text_, 1);
    layout->addWidget(detailsButton_);
    layout->addWidget(close);
    hide();
}

void Banner::say(const QString& text, Tone tone, const QString& details) {
    text_->setText(text);
    tone_ = tone;
    details_ = details;
    detailsButton_->setVisible(!details.isEmpty());
    show();
    update();
}

QString Banner::text() const {
    return text_->text();
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
    const QColor accent = tone_ == Tone::Problem ? wrongColour() : rightColour();
    QPainter painter(this);
    painter.fillRect(rect(), mixed(palette().color(QPalette::Base), accent, 0.16));
    painter.fillRect(0, 0, 4, height(), accent);
}

void Banner::showDetails() {
    auto* dialog = new QDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(u"Details"_s);
    auto* view = new QPlainTextEdit(details_);
    view->setReadOnly(true);
    (new QVBoxLayout(dialog))->addWidget(view);
    dialog->resize(760, 380);
    dialog->show();
}

} // namespace kinelens
