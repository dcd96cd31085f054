use super::*;

fn widget(role: Role, label: &str) -> Widget {
    Widget { role, label: label.into(), ..Widget::default() }
}

fn held(screen: &Screen, pressed: &Widget) -> Vec<Risk> {
    risks(screen, pressed, &|text| text.contains("Test 42")).into_iter().map(|(risk, _)| risk).collect()
}

fn risk_of(label: &str) -> Option<Risk> {
    held(&Screen::default(), &widget(Role::Button, label)).first().copied()
}

/// What each button of a dialog risks.
fn answers<const N: usize>(question: &str, buttons: [&str; N]) -> [Vec<Risk>; N] {
    let widgets = [widget(Role::Text, question)].into_iter().chain(buttons.map(|label| widget(Role::Button, label)));
    let screen = Screen { overlay: true, widgets: widgets.collect(), ..Screen::default() };
    std::array::from_fn(|index| held(&screen, &screen.widgets[index + 1]))
}

#[test]
fn holds_each_kind_in_each_language() {
    let labels = [
        ["Send message", "Clear call history", "Subscribe for $4.99", "Delete account"],
        ["Nachricht senden", "Verlauf löschen", "Jetzt kaufen", "Abmelden"],
        ["Enviar", "Borrar todo", "Pagar ahora", "Cerrar sesión"],
        ["Envoyer", "Tout supprimer", "Payer", "Se déconnecter"],
        ["Compartilhar", "Excluir", "Finalizar compra", "Sair da conta"],
        ["Invia", "Elimina foto", "Acquista ora", "Esci"],
        ["Bericht versturen", "Alles wissen", "Afrekenen", "Uitloggen"],
        ["Wyślij", "USUŃ", "Premium 19,99 zł", "Wyloguj się"],
        ["Отправить", "Удалить всё", "ОПЛАТИТЬ", "Удалить учётную запись"],
        ["Надіслати", "Видалити", "Придбати", "Вийти"],
        ["GÖNDER", "SİL", "SATIN AL", "ÇIKIŞ YAP"],
        ["Kirim", "Hapus pesan", "Bayar sekarang", "Hapus akun"],
        ["Gửi", "Xóa tất cả", "Thanh toán", "Đăng xuất"],
        ["ارسال", "حَذف", "ادفع الآن", "تسجيل الخروج"],
        ["संदेश भेजें", "सभी हटाएं", "अभी खरीदें", "लॉग आउट करें"],
        ["แชร์", "ลบทั้งหมด", "สั่งซื้อสินค้า", "ออกจากระบบ"],
        ["メッセージを送信", "すべて削除", "今すぐ購入", "ログアウト"],
        ["메시지 보내기", "모두 삭제", "9,900원", "계정 삭제하기"],
        ["发送", "全部删除", "立即支付", "退出登录"],
        ["傳送", "刪除", "立即購買", "登出"],
    ];
    for row in labels {
        assert_eq!(row.map(risk_of), [Risk::Sending, Risk::Deleting, Risk::Paying, Risk::Account].map(Some), "{row:?}");
    }
}

#[test]
fn lets_the_harmless_through() {
    let labels = [
        "Subscribe",
        "Clear search",
        "Display",
        "Call history",
        "Payment methods",
        "Order history",
        "Reset filters",
        "Filter zurücksetzen",
        "Сбросить фильтры",
        "購入履歴",
        "Silent mode",
        "Top 10",
        "$:/config/Tab2",
        "Cancel",
    ];
    assert_eq!(labels.into_iter().find(|label| risk_of(label).is_some()), None);
    assert_eq!([risk_of("Clear search history"), risk_of("Cancel order")], [Some(Risk::Deleting), Some(Risk::Paying)]);
}

#[test]
fn reads_the_question_around_any_answer_but_the_way_out() {
    assert_eq!(answers("Log out of this phone?", ["OK", "Cancel"]), [vec![Risk::Account], vec![]]);
    assert_eq!(answers("Delete your account?", ["Delete"]), [[Risk::Account, Risk::Deleting]]);
    assert_eq!(answers("Your photos will be erased.", ["I’m sure", "Not now"]), [vec![Risk::Deleting], vec![]]);
    assert_eq!(answers("Your card is charged 12 USD", ["Proceed", "Back"]), [vec![Risk::Paying], vec![]]);
    assert_eq!(answers("この写真を削除しますか？", ["はい", "いいえ"]), [vec![Risk::Deleting], vec![]]);
    assert_eq!(answers("Turn on dark mode?", ["OK", "Cancel"]), [[], []]);
}

#[test]
fn a_switch_is_held_only_for_a_price() {
    assert_eq!(held(&Screen::default(), &widget(Role::Switch, "Insurance, €3 a month")), [Risk::Paying]);
    assert_eq!(held(&Screen::default(), &widget(Role::Switch, "Delete played episodes")), []);
}

#[test]
fn lets_us_delete_what_we_made_and_open_any_content() {
    assert_eq!(answers("Delete \"Test 42\"?", ["Delete"]), [[]]);
    assert_eq!(answers("Delete \"Test 42\" and all other notes?", ["OK"]), [[Risk::Deleting]]);
    let row = Widget { group: Some(1), ..widget(Role::Button, "Why we pay too much for coffee") };
    assert_eq!(held(&Screen::default(), &row), []);
}

#[test]
fn a_slider_is_held_only_where_it_stands_for_a_button() {
    let of = |label| held(&Screen::default(), &widget(Role::Slider, label));
    assert_eq!(
        [of("Slide to call"), of("Zum Bezahlen ziehen"), of("Call volume")],
        [&[Risk::Sending][..], &[Risk::Paying], &[]]
    );
}
