using System;
using System.Collections.Generic;
using UnityEngine;
using Numerics = System.Numerics;

namespace Backlot.Unity
{
    /// <summary>The axis that a model's importer negated, to bring it from glTF's right-handed space into Unity's.</summary>
    public enum Mirror { X, Z }

    /// <summary>Runs a graph, and poses the Transforms and blend shapes beneath this object.</summary>
    [DefaultExecutionOrder(-1000)]
    public sealed class BacklotCharacter : MonoBehaviour
    {
        public BacklotLink link;
        [Tooltip("A graph's stem or path.")]
        public string graph = "";
        [Tooltip("What a debugger knows it by. Default: this object's name and instance id.")]
        public string id = "";
        [Tooltip("The axis that the model's importer negated.")]
        public Mirror mirror;
        public bool followsRootMotion = true;
        [Tooltip("The layers that the graph's feet stand on. Set it to Nothing in the air.")]
        public LayerMask ground = 1;

        struct Shape
        {
            public SkinnedMeshRenderer Renderer;
            public int Index, Morph;
            public float FullWeight;
        }

        readonly List<KeyValuePair<string, Transform>> held = new List<KeyValuePair<string, Transform>>();
        static readonly RaycastHit[] hits = new RaycastHit[16];
        readonly List<Shape> shapes = new List<Shape>();
        Character character;
        Link triedLink;
        int triedEdits;
        Rig rig;
        Transform[] joints;
        Numerics.Vector3[] translations, scales;
        Numerics.Quaternion[] rotations;

        /// <summary>Null until the link has the graph, and while either component is disabled.</summary>
        public Character Character => character != null && !character.IsDisposed ? character : null;

        /// <summary>There is a new Character: equip it, and listen to its events.</summary>
        public event Action<Character> Started;

        /// <summary>Has an IK chain reach for a point, with any pole and rotation of its last joint. All are in the world.</summary>
        public bool Reach(string chain, Vector3 target, float weight = 1, Vector3? pole = null, Quaternion? rotation = null)
        {
            Numerics.Vector3? place = null;
            Numerics.Quaternion? turn = null;
            if (pole.HasValue) place = ToModel(pole.Value);
            if (rotation.HasValue)
            {
                Quaternion q = Mirrored(Quaternion.Inverse(transform.rotation) * rotation.Value);
                turn = new Numerics.Quaternion(q.x, q.y, q.z, q.w);
            }
            return Character != null && character.Reach(chain, ToModel(target), weight, place, turn);
        }

        /// <summary>Has the graph's lookAt face a point in the world.</summary>
        public bool LookAt(Vector3 target, float weight = 1) => Character != null && character.LookAt(ToModel(target), weight);

        /// <summary>Makes `weapon` a child, and keeps it where the slot's weapon is. Null lets go of the last one.</summary>
        public void Hold(string slot, Transform weapon)
        {
            held.RemoveAll(each => each.Key == slot);
            if (weapon == null) return;
            weapon.SetParent(transform, false);
            held.Add(new KeyValuePair<string, Transform>(slot, weapon));
        }

        void Update()
        {
            if (Character != null || link == null || !link.HasFiles) return;
            if (triedLink == link.Link && triedEdits == link.Edits) return;
            triedLink = link.Link;
            triedEdits = link.Edits;
            try
            {
                character = link.Link.CreateCharacter(string.IsNullOrEmpty(id) ? $"{name}#{GetInstanceID()}" : id, graph);
            }
            catch (BacklotException)
            {
                return; // The link logs why.
            }
            Started?.Invoke(character);
        }

        void LateUpdate()
        {
            if (Character == null) return;
            bool isNewRig = rig != character.Rig;
            if (isNewRig) Bind(character.Rig);
            if (followsRootMotion) Move(character.RootMotion);
            PlantFeet();
            if (isNewRig || !character.KeepsPose) Pose();
            foreach (KeyValuePair<string, Transform> each in held)
                if (each.Value != null) PlaceWeapon(each.Key, each.Value);
        }

        void OnDisable()
        {
            character?.Dispose();
            triedLink = null;
        }

        void Pose()
        {
            character.CopyLocalPose(translations, rotations, scales);
            for (int i = 0; i < joints.Length; i++)
                if (joints[i] != null) Place(joints[i], translations[i], rotations[i], scales[i]);
            if (shapes.Count > 0) SetShapes();
        }

        void PlantFeet()
        {
            Numerics.Vector3 from, to;
            for (int foot = 0; character.TryGetFootRay(foot, out from, out to); foot++)
            {
                Vector3 start = transform.TransformPoint(ToUnity(from)), way = transform.TransformPoint(ToUnity(to)) - start;
                int count = Physics.RaycastNonAlloc(start, way, hits, way.magnitude, ground, QueryTriggerInteraction.Ignore);
                int nearest = -1;
                for (int i = 0; i < count; i++)
                    if (!IsOwn(hits[i].collider.transform) && (nearest < 0 || hits[i].distance < hits[nearest].distance)) nearest = i;
                if (nearest < 0) character.ClearGround(foot);
                else character.SetGround(foot, ToModel(hits[nearest].point), FromUnity(transform.InverseTransformDirection(hits[nearest].normal)));
            }
        }

        /// <summary>It doesn't stand on a collider of its own object, of one beneath that, or of its parent.</summary>
        bool IsOwn(Transform collider) => collider.IsChildOf(transform) || collider == transform.parent;

        void SetShapes()
        {
            ReadOnlySpan<float> weights = character.MorphWeights;
            foreach (Shape shape in shapes)
                if (shape.Renderer != null) shape.Renderer.SetBlendShapeWeight(shape.Index, weights[shape.Morph] * shape.FullWeight);
        }

        void PlaceWeapon(string slot, Transform weapon)
        {
            Numerics.Matrix4x4 place;
            Numerics.Vector3 translation, scale;
            Numerics.Quaternion rotation;
            if (character.TryPlaceWeapon(slot, out place) && Numerics.Matrix4x4.Decompose(place, out scale, out rotation, out translation))
                Place(weapon, translation, rotation, scale);
        }

        void Move(RootMotion motion)
        {
            if (motion.Turn == 0 && motion.Translation == Numerics.Vector3.Zero) return;
            transform.localPosition += transform.localRotation * Vector3.Scale(transform.localScale, ToUnity(motion.Translation));
            transform.localRotation *= ToUnity(Numerics.Quaternion.CreateFromAxisAngle(Numerics.Vector3.UnitY, motion.Turn));
        }

        void Place(Transform target, Numerics.Vector3 translation, Numerics.Quaternion rotation, Numerics.Vector3 scale)
        {
            target.localPosition = ToUnity(translation);
            target.localRotation = ToUnity(rotation);
            target.localScale = new Vector3(scale.X, scale.Y, scale.Z);
        }

        Vector3 Mirrored(Vector3 v) => mirror == Mirror.X ? new Vector3(-v.x, v.y, v.z) : new Vector3(v.x, v.y, -v.z);

        Vector3 ToUnity(Numerics.Vector3 v) => Mirrored(new Vector3(v.X, v.Y, v.Z));

        Numerics.Vector3 FromUnity(Vector3 v)
        {
            v = Mirrored(v);
            return new Numerics.Vector3(v.x, v.y, v.z);
        }

        Numerics.Vector3 ToModel(Vector3 point) => FromUnity(transform.InverseTransformPoint(point));

        // A mirror reflects a rotation's axis and reverses its angle, so the other two axes change sign.
        Quaternion Mirrored(Quaternion q) => mirror == Mirror.X ? new Quaternion(q.x, -q.y, -q.z, q.w) : new Quaternion(-q.x, -q.y, q.z, q.w);

        Quaternion ToUnity(Numerics.Quaternion q) => Mirrored(new Quaternion(q.X, q.Y, q.Z, q.W));

        void Bind(Rig next)
        {
            rig = next;
            int count = rig.Joints.Count;
            joints = new Transform[count];
            translations = new Numerics.Vector3[count];
            rotations = new Numerics.Quaternion[count];
            scales = new Numerics.Vector3[count];
            var taken = new HashSet<Transform>();
            for (int i = 0; i < count; i++)
            {
                // An importer may merge a root node into the model's own object, whose place is the game's to set.
                Transform parent = rig.Parents[i] < 0 ? null : joints[rig.Parents[i]];
                joints[i] = Find(parent != null ? parent : transform, rig.Joints[i], taken);
                if (joints[i] != null) taken.Add(joints[i]);
            }
            if (count > 0 && taken.Count == 0) Debug.LogWarning($"Nothing beneath \"{name}\" is named as a joint of \"{graph}\".", this);
            BindShapes();
        }

        /// <summary>The nearest descendant with this name that no other joint has.</summary>
        static Transform Find(Transform top, string name, HashSet<Transform> taken)
        {
            var waiting = new Queue<Transform>();
            for (waiting.Enqueue(top); waiting.Count > 0;)
            {
                Transform next = waiting.Dequeue();
                if (next != top && next.name == name && !taken.Contains(next)) return next;
                for (int i = 0; i < next.childCount; i++) waiting.Enqueue(next.GetChild(i));
            }
            return null;
        }

        void BindShapes()
        {
            shapes.Clear();
            foreach (SkinnedMeshRenderer skin in GetComponentsInChildren<SkinnedMeshRenderer>(true))
                for (int morph = 0; skin.sharedMesh != null && morph < rig.Morphs.Count; morph++)
                {
                    Mesh mesh = skin.sharedMesh;
                    int index = mesh.GetBlendShapeIndex(rig.Morphs[morph]);
                    if (index < 0) continue;
                    // Some importers make a whole shape weigh 1, and others 100.
                    float full = mesh.GetBlendShapeFrameWeight(index, mesh.GetBlendShapeFrameCount(index) - 1);
                    shapes.Add(new Shape { Renderer = skin, Index = index, Morph = morph, FullWeight = full });
                }
        }
    }
}
