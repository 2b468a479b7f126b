//! The built-in replacement lists.

/// A token, and the text that replaces it.
type Replacement<'a> = (&'a str, &'a str);

/// Parses a comma-separated `list` of `from=to` entries.
fn parse_replacements<'a>(list: &'a str) -> impl Iterator<Item = Replacement<'a>> {
    list.split(',').filter_map(|entry| entry.trim().split_once('='))
}

pub(super) fn get_emoji_names<'a>() -> impl Iterator<Item = Replacement<'a>> {
    let emoticons = parse_replacements(
        ":)=smiling face, :]=smiling face, :d=grinning face, ^^=smiling face, ;)=winking face, \
         :(=frowning face, :[=frowning face, :'(=crying face, :p=face with tongue, :o=surprised face, \
         :/=confused face, :|=neutral face, :*=kissing face, <3=red heart, </3=broken heart",
    );
    // Keycap emoji start with an ASCII character, which is a separate token.
    let pictographs =
        emojis::iter().filter(|emoji| !emoji.as_str().starts_with(|first: char| first.is_ascii()));
    emoticons.chain(pictographs.map(|emoji| (emoji.as_str(), emoji.name())))
}

pub(super) fn get_contractions<'a>() -> impl Iterator<Item = Replacement<'a>> {
    parse_replacements(
        "ain't=is not, aren't=are not, can't=can not, cannot=can not, couldn't=could not, \
         didn't=did not, doesn't=does not, don't=do not, hadn't=had not, hasn't=has not, \
         haven't=have not, isn't=is not, mustn't=must not, needn't=need not, shouldn't=should not, \
         wasn't=was not, weren't=were not, won't=will not, wouldn't=would not, dont=do not, \
         doesnt=does not, didnt=did not, isnt=is not, wasnt=was not, cant=can not, \
         i'm=i am, im=i am, i've=i have, ive=i have, i'll=i will, i'd=i would, you're=you are, \
         you've=you have, you'll=you will, you'd=you would, he's=he is, he'll=he will, he'd=he would, \
         she's=she is, she'll=she will, she'd=she would, it's=it is, it'll=it will, we're=we are, \
         we've=we have, we'll=we will, we'd=we would, they're=they are, they've=they have, \
         they'll=they will, they'd=they would, that's=that is, there's=there is, here's=here is, \
         what's=what is, who's=who is, where's=where is, how's=how is, let's=let us, y'all=you all, \
         could've=could have, should've=should have, would've=would have",
    )
}

pub(super) fn get_slang<'a>(language: &str) -> impl Iterator<Item = Replacement<'a>> {
    parse_replacements(match language {
        "en" => {
            "u=you, ur=your, r=are, pls=please, plz=please, thx=thanks, ty=thank you, luv=love, \
             gr8=great, b4=before, bc=because, cuz=because, coz=because, ppl=people, tho=though, \
             gonna=going to, wanna=want to, gotta=got to, kinda=kind of, idk=i do not know, \
             imo=in my opinion, tbh=to be honest, btw=by the way, rly=really, fav=favorite"
        }
        "id" => {
            "yg=yang, dgn=dengan, utk=untuk, krn=karena, tp=tapi, jg=juga, jd=jadi, aja=saja, \
             ga=tidak, gak=tidak, gk=tidak, nggak=tidak, ngga=tidak, enggak=tidak, tdk=tidak, \
             bgt=banget, udah=sudah, udh=sudah, sdh=sudah, blm=belum, sy=saya, gue=saya, gw=saya, \
             lg=lagi, sm=sama, kalo=kalau, klo=kalau, bgs=bagus, org=orang, dr=dari, bs=bisa"
        }
        _ => "",
    })
}

pub(super) fn get_stop_words<'a>(language: &str) -> impl Iterator<Item = Replacement<'a>> {
    let words = match language {
        "en" => {
            "a an the this that these those i me my myself we us our you your he him his she her it \
             its they them their what which who whom am is are was were be been being have has had \
             do does did will would can could shall should may might must and or if as because \
             while of at by for with about into through to from in on then there here when where \
             why how each such own so than also i'm it's i've not no nor"
        }
        "id" => {
            "yang dan di ke dari ini itu untuk dengan pada adalah ialah akan atau juga saya aku kami \
             kita kamu anda dia ia mereka nya sudah telah sedang oleh dalam sebagai karena agar \
             bahwa jika kalau maka para pun lah kah sih deh dong ya ada saja tidak bukan"
        }
        _ => "",
    };
    words.split_whitespace().map(|word| (word, ""))
}
