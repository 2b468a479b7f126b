//! The words of column names, in lower case and without accents.
//!
//! Each list has English, then Indonesian, Spanish, Portuguese, German and French words.

/// The text to classify.
pub(crate) const TEXT: &str = "text review reviews comment comments feedback body content message \
    tweet tweets post posts sentence essay utterance document narrative phrase sms selftext \
    remarks suggestion suggestions testimonial verbatim reviewtext pros cons liked disliked \
    teks ulasan komentar isi kalimat pesan saran kritik masukan cuitan \
    texto comentario comentarios resena opinion opiniones mensaje contenido cuerpo sugerencias \
    mensagem opiniao kommentar kommentare rezension inhalt nachricht bewertungstext anmerkungen \
    texte commentaire commentaires avis contenu remarques";
/// One half of a review that has two columns.
pub(crate) const TEXT_HALF: &str = "pros cons liked disliked";
/// The words of a question that invites a free answer.
pub(crate) const OPEN_QUESTION: &str = "why improve better describe tell explain think thoughts \
    like dislike else mengapa ceritakan mejorar warum verbessern pourquoi ameliorer";
/// A text that accompanies the main text.
pub(crate) const SECONDARY_TEXT: &str = "title summary subject headline heading short preview \
    parent quoted retweeted judul titulo asunto titel betreff titre objet";
/// What the business wrote back.
pub(crate) const REPLY: &str = "reply replies replied resolution balasan";
/// A reply if a [`BUSINESS`] word accompanies it, and otherwise possibly a survey's answer.
pub(crate) const RESPONSE: &str = "response responses answer answers tanggapan jawaban respuesta \
    resposta antwort reponse";
/// The author of a reply.
pub(crate) const BUSINESS: &str = "owner developer dev company business seller vendor merchant \
    host management manager admin moderator agent support our penjual pemilik propietario empresa \
    inhaber proprietaire";
/// What the text is about.
pub(crate) const SUBJECT: &str = "product item app hotel restaurant movie book listing produk \
    barang producto produto produkt produit";
/// An author.
pub(crate) const PERSON: &str = "user author reviewer customer guest respondent requester assignee \
    sender by pengguna penulis pelanggan usuario autor cliente benutzer kunde auteur client";
/// What links a text to its author.
pub(crate) const AGENT_PREPOSITION: &str = "by from";
/// The name of a person or of a thing.
pub(crate) const NAME: &str = "name names username nickname surname firstname lastname fullname \
    nama nombre nome vorname nachname nom prenom";
/// A row's identifier.
pub(crate) const IDENTIFIER: &str = "id ids uuid guid index idx no nr unnamed nomor";
/// Facts about a row or its author.
pub(crate) const METADATA: &str = "url link permalink image images photo avatar address location \
    city country nationality timezone phone bio profile version source language lang locale tags \
    hashtags verified file filename split alamat kota direccion ciudad pais adresse stadt ville";
/// A date.
pub(crate) const DATE: &str = "date datetime timestamp tanggal tgl fecha datum zeitstempel \
    horodateur";
/// A date, if the cells agree.
pub(crate) const EVENT_TIME: &str = "created submitted published posted at";
/// A time of day or a date.
pub(crate) const TIME: &str = "time waktu temporal hora zeit heure";
/// A date other than the review's.
pub(crate) const OTHER_EVENT: &str = "birth updated modified edited joined lahir";
/// The label, and nothing else.
pub(crate) const LABEL: &str = "label labels etiqueta etiquette";
/// The label in a data set, but a seat's class or a tweet's target in an export.
pub(crate) const CLASS: &str = "class target kelas clase classe klasse";
/// A polarity.
pub(crate) const SENTIMENT: &str = "sentiment polarity sentimen polaritas sentimiento polaridad \
    sentimento stimmung polarite";
/// A count of stars.
pub(crate) const STARS: &str = "stars star bintang estrellas estrelas sterne etoiles";
/// A rating.
pub(crate) const RATING: &str = "rating ratings overall penilaian calificacion valoracion \
    puntuacion bewertung";
/// A rating if the cells agree, and otherwise any number.
pub(crate) const SCORE: &str = "score skor";
/// Other names of a column of ratings, and the words of a question that asks for one.
pub(crate) const RATING_HINT: &str = "rate satisfied satisfaction recommend scale happy was nilai \
    puas kepuasan calificaria satisfecho nota bewerten zufrieden note evaluez satisfait";
/// Other things that are often predicted.
pub(crate) const CATEGORY: &str = "category emotion intent topic stance emosi kategori topik \
    categoria emocion kategorie categorie";
/// Several labels of one row.
pub(crate) const LABEL_LIST: &str =
    "labels tags categories classes topics intents emotions genres aspects";
/// A category that is as often a row's format as its label.
pub(crate) const TYPE: &str = "type";
/// A figure about a label or a rating, not the label or the rating.
pub(crate) const STATISTIC: &str = "confidence probability prob count counts num number total \
    average avg mean diff votes helpful helpfulness likes length predicted prediction pred jumlah";
/// Words that accompany the others in a name.
pub(crate) const QUALIFIER: &str = "your full raw clean cleaned original";
/// Words by which a header addresses its reader.
pub(crate) const ADDRESS_TO_READER: &str = "you your please anda usted sie vous votre";
