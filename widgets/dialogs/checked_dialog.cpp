#include "widgets/dialogs/checked_dialog.h"

#include "core/text.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QPushButton>

namespace kinelens {
namespace {

void focusFirstIn(QWidget* dialog, const QWidget* except) {
    for (QWidget* next = dialog->nextInFocusChain(); next != dialog; next = next->nextInFocusChain())
        if ((next->focusPolicy() & Qt::TabFocus) != 0 && next->isEnabled() && next->isVisibleTo(dialog) &&
            !except->isAncestorOf(next)) {
            next->setFocus();
            return;
        }
}

} // namespace

CheckedDialog::CheckedDialog(const QString& title, const QString& verb, QWidget* parent)
    : QDialog(parent), body_(new QVBoxLayout), verdict_(plainLabel({}, Wrap::Yes)) {
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    accept_ = buttons->addButton(verb, QDialogButtonBox::AcceptRole);
    accept_->setObjectName(u"accept"_s);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    verdict_->setObjectName(u"verdict"_s);
    verdict_->setMinimumHeight(3 * fontMetrics().lineSpacing());
    verdict_->setAlignment(Qt::AlignTop);

    auto* layout = new QVBoxLayout(this);
    layout->addLayout(body_, 1);
    layout->addWidget(verdict_);
    layout->addWidget(buttons);
    accept_->setDefault(true); // only a button that is in its dialog can tell it so
    // Cancel was made first, and would start with the keyboard and so with Enter.
    QTimer::singleShot(0, this, [this, buttons] {
        if (focusWidget() == nullptr || buttons->isAncestorOf(focusWidget())) focusFirstIn(this, buttons);
    });

    pause_.setSingleShot(true);
    pause_.setInterval(150);
    connect(&pause_, &QTimer::timeout, this, [this] { check(ticket_); });
    recheck();
}

void CheckedDialog::setVerb(const QString& verb) {
    accept_->setText(verb);
}

void CheckedDialog::recheck() {
    ++ticket_;
    accept_->setEnabled(false);
    pause_.start();
}

bool CheckedDialog::conclude(int ticket, bool acceptable, const QString& text) {
    if (ticket != ticket_) return false;
    QPalette colours = palette();
    if (!acceptable) colours.setColor(QPalette::WindowText, wrongColour());
    verdict_->setPalette(colours);
    verdict_->setText(text);
    accept_->setEnabled(acceptable);
    return true;
}

} // namespace kinelens
