use avro_runtime::ErrorKind;
use avro_runtime::file::{AsyncReader, AsyncWriter};
use futures_util::{FutureExt, StreamExt};
use tokio::io::AsyncReadExt;

use crate::*;

#[tokio::test]
async fn records_stream_between_two_tasks_through_a_narrow_pipe() {
    for codec in codecs() {
        let (sink, source) = tokio::io::duplex(7);
        let writing = tokio::spawn(async move {
            let mut writer =
                AsyncWriter::<String, _>::with_options(sink, small_blocks(codec)).await?;
            for word in words(40) {
                writer.write(word.as_str()).await?;
            }
            writer.finish().await
        });
        let reading = tokio::spawn(async move {
            let reader = AsyncReader::<String, _>::new(source).await.unwrap();
            reader.map(Result::unwrap).collect::<Vec<_>>().await
        });
        assert_eq!(reading.await.unwrap(), words(40), "{codec}");
        writing.await.unwrap().unwrap();
    }
}

#[tokio::test]
async fn a_stream_has_the_errors_of_a_reader() {
    let sound = write(&words(14), small_blocks(Codec::Null));
    let cut = (0..sound.len()).map(|len| sound[..len].to_vec());
    let changed =
        (0..sound.len()).map(|at| [&sound[..at], &[sound[at] ^ 2], &sound[at + 1..]].concat());
    for file in cut.chain(changed) {
        let outcome = match AsyncReader::<String, _>::new(&file[..]).await {
            Ok(reader) => until_error(reader.collect::<Vec<_>>().await.into_iter()),
            Err(error) => (Vec::new(), Some(error)),
        };
        assert_eq!(format!("{outcome:?}"), format!("{:?}", read_until_error::<String>(&file)));
    }
}

#[tokio::test]
async fn splits_and_blocks_give_each_record_once() {
    let file = write(&words(40), small_blocks(Codec::Null));
    let mut seen = Vec::new();
    for range in [0..200, 200..u64::MAX] {
        let reader = AsyncReader::<String, _>::new(io::Cursor::new(&file)).await.unwrap();
        let mut reader = reader.range(range).await.unwrap();
        seen.push(reader.next().await.unwrap().unwrap());
        while let Some(block) = reader.next_block().await {
            seen.extend(block.unwrap().records::<&str>().map(|word| word.unwrap().to_owned()));
        }
    }
    assert_eq!(seen, words(40));
}

#[tokio::test]
async fn a_cancelled_write_damages_nothing() {
    let (sink, mut source) = tokio::io::duplex(100);
    let options = small_blocks(Codec::Null);
    let mut writer = AsyncWriter::<String, _>::with_options(sink, options).await.unwrap();
    let cancelled =
        words(40).iter().filter(|word| writer.write(word).now_or_never().is_none()).count();
    assert!(cancelled > 0);
    let mut file = Vec::new();
    let (finished, copied) = tokio::join!(writer.finish(), source.read_to_end(&mut file));
    assert!(finished.is_ok() && copied.is_ok());
    assert_eq!(read::<String>(&file), words(40));
}

#[tokio::test]
async fn a_failed_sink_fails_every_later_call() {
    let (sink, source) = tokio::io::duplex(100);
    let mut writer = AsyncWriter::<i64, _>::new(sink).await.unwrap();
    writer.write(&1_i64).await.unwrap();
    drop(source);
    assert_eq!(writer.flush().await.unwrap_err().kind(), ErrorKind::Io);
    assert!(writer.write(&2_i64).await.is_err());
    assert!(writer.finish().await.unwrap_err().to_string().contains("an earlier write failed"));
}
